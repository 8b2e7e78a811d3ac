"""Finding whole English words and phrases without compiling a pattern."""

_SPACED = str.maketrans(dict.fromkeys('.,;:!?()[]{}"“”*`…/@—', " ") | {"’": "'"})
_SPELLINGS = (
    (" do not ", " don't "),
    (" dont ", " don't "),
    (" did not ", " didn't "),
    (" does not ", " doesn't "),
    (" i am ", " i'm "),
    (" that is ", " that's "),
)


def plain(text: str) -> str:
    """In lower case and one spelling, without punctuation, a space on each side of every word."""
    spaced = f" {' '.join(text.lower().translate(_SPACED).split())} "
    for variant, usual in _SPELLINGS:
        spaced = spaced.replace(variant, usual)
    return spaced


class Phrases:
    """Phrases as `plain` spells them, given with "|" between them."""

    def __init__(self, phrases: str) -> None:
        self._phrases = [f" {phrase} " for phrase in phrases.split("|")]

    def occur_in(self, text: str) -> bool:
        words = plain(text)
        return any(phrase in words for phrase in self._phrases)
