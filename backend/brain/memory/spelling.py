"""Telling a mistyped word from another word."""

from collections.abc import Iterable

# In a shorter word, one changed letter often makes another word, as in scope and score.
_LONG_WORD = 7


def intended(typed: str, words: Iterable[str]) -> str | None:
    """The one of `words` that `typed` is probably a slip for."""
    return next((word for word in words if _is_slip(typed, word)), None)


def did_you_mean(typed: str, words: Iterable[str]) -> str:
    """A sentence to end an error message with, or nothing."""
    word = intended(typed.strip().lower(), words)
    return f". Did you mean `{word}`?" if word else ""


def _is_slip(typed: str, word: str) -> bool:
    if abs(len(typed) - len(word)) > 2:
        return False
    if sorted(typed) == sorted(word) or typed in _less_one(word) or word in _less_one(typed):
        return True
    from difflib import SequenceMatcher  # Hooks import this module, and never get here.

    return len(word) >= _LONG_WORD and SequenceMatcher(None, typed, word).ratio() > 0.8


def _less_one(word: str) -> set[str]:
    return {word[:index] + word[index + 1 :] for index in range(len(word))}
