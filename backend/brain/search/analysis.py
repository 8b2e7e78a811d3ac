"""Text to terms, the same way for notes and queries. Punctuation only ever separates words."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from brain.memory.model import Memory
from brain.text import well_formed

QUERY_CHARACTERS_READ = 4000
_MAX_WORD_CHARACTERS = 128

_HIRAGANA = "\u3041-\u309f"
_KANJI = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Scripts without spaces between words. Hangul has them, but glues particles to its nouns.
_UNSPACED = f"{_HIRAGANA}{_KANJI}\u30a1-\u30fa\u30fc-\u30ff\u0e01-\u0e4e\uac00-\ud7a3"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# Everything above Latin is sorted out word by word: large character classes compile slowly.
_WORD = re.compile(r"\w+(?:(?<=\b[cCfF])(?:\+\+|#)(?!\w))?|[^\x00-\u25ff\w\s]")
_ASCII_WORD = re.compile(r"[cCfF](?:\+\+|#)(?!\w)|\w+", re.ASCII)  # The same, but quicker.
_CONTRACTION = re.compile(r"['’](?<=\w.)(?:s|t|d|m|re|ve|ll)\b")
_CASE_CHANGE = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_ENGLISH_STOP_WORDS = """
a about also am an and any are aren as at be because been being both but by can could did didn do
does doesn doing don for from had has have having he her here hers him his how i if in into is isn
it its just me might my no nor not of on or our ours shall she should so some such than that the
their theirs them then there these they this those to too us very was wasn we were what when where
which while who whom whose why will with would you your yours
"""
_OTHER_STOP_WORDS = """
der das und ist nicht ein eine mit für auf wird werden wir zu den von im le les des est une et dans
pour pas sur avec nous que du el los las para por una con es se não uma em os il di che per della
het een van niet voor och att är inte się nie jest
"""
STOP_WORDS = frozenset(_ENGLISH_STOP_WORDS.split())
_FOREIGN_WORDS = frozenset(_OTHER_STOP_WORDS.split())

_STEMMER = (
    TextAnalyzerBuilder(Tokenizer.raw())
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)


class QueryTerms(NamedTuple):
    """A note must hold one of the `essential` terms; `supporting` ones only improve its rank."""

    essential: list[str]
    supporting: list[str]


def normalise(text: str) -> str:
    """Fold full-width and half-width forms, and drop what is not valid Unicode."""
    return unicodedata.normalize("NFKC", well_formed(text))


def words(text: str) -> list[str]:
    """Identifiers, emoji and runs of unspaced script, as written."""
    if text.isascii():
        return _ASCII_WORD.findall(_CONTRACTION.sub("", text) if "'" in text else text)
    found: list[str] = _WORD.findall(_CONTRACTION.sub("", normalise(text)))
    scripts = re.compile(f"[{_UNSPACED}]+|[{_EMOJI}]|[^\\W{_UNSPACED}]+[+#]*")
    return [
        part for word in found for part in ([word] if word.isascii() else scripts.findall(word))
    ]


def terms(text: str) -> list[str]:
    """Every term under which a text is indexed, in order."""
    if text.isascii():
        return list(chain.from_iterable(map(_stems, words(text))))
    found: list[str] = []
    for word in words(text):
        found += [*word, *_bigrams(word)] if is_unspaced(word) else _stems(word)
    return found


def content_terms(text: str) -> list[str]:
    """The terms that carry a text's meaning, in order: no stop words, no Japanese grammar."""
    found: list[str] = []
    for word in words(text):
        if is_unspaced(word):
            for run in re.findall(f"[^{_HIRAGANA}]+", word):
                found += _bigrams(run) or [run]
        elif word.casefold() not in STOP_WORDS:
            found += _stems(word)
    return found


def query_terms(query: str) -> QueryTerms:
    query = query[:QUERY_CHARACTERS_READ]
    unspaced = [word for word in words(query) if is_unspaced(word)]
    bigrams = [bigram for word in unspaced for bigram in _bigrams(word)]
    # A query made of nothing but stop words or hiragana means those very words.
    essential = content_terms(query) or bigrams or terms(query)
    kanji = [letter for word in unspaced for letter in re.findall(f"[{_KANJI}]", word)]
    supporting = [term for term in dict.fromkeys(bigrams + kanji) if term not in essential]
    return QueryTerms(list(dict.fromkeys(essential)), supporting)


def split_identifier(word: str) -> list[str]:
    return [part.casefold() for part in _CASE_CHANGE.split(word) if part]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def is_english(text: str) -> bool:
    """A guess from script and function words. Code and bare identifiers count as English."""
    sample = text[:1000].lower()
    if not sample.isascii():
        letters = [letter for letter in sample if letter.isalpha()]
        if sum(letter > "\u024f" for letter in letters) > len(letters) / 8:
            return False
    used = set(sample.split())
    return len(used & _FOREIGN_WORDS) <= max(1, len(used & STOP_WORDS))


def heading_of(memory: Memory) -> str:
    """What a memory is called and filed under, as opposed to its content."""
    return " ".join([memory.description, *memory.aliases, *memory.tags])


def _bigrams(run: str) -> list[str]:
    return [first + second for first, second in pairwise(run)]


@lru_cache(maxsize=1 << 15)
def _stems(word: str) -> tuple[str, ...]:
    """An identifier's parts, then the whole, which `retry_payment` and `retryPayment` share."""
    parts = split_identifier(word[:_MAX_WORD_CHARACTERS])
    if len(parts) > 1:
        parts.append("".join(parts))
    return tuple(stem for part in parts for stem in _STEMMER.analyze(part))
