"""Whether a memory clearly bears on a prompt or on a failure. Usually none does.

docs/measurements.md has the measurements behind the bar.
"""

import re
from itertools import chain
from math import log
from typing import NamedTuple

from brain.memory.corpus import Corpus
from brain.memory.model import Memory
from brain.recall.clues import Clue, clues_in
from brain.recall.evidence import Candidate, candidates_for
from brain.recall.excerpts import complaints, sentences, users_words
from brain.search.keywords import KeywordIndex
from brain.search.query import Filters

BAR = 1.0

_MAX_FOR_PROMPT = 3
_MAX_FOR_FAILURE = 2
_SHARE_OF_BEST = 0.6
_SHARE_OF_COMPLAINT = 0.6
_BEYOND_COMMAND = 0.8
_COMMAND_CHARACTERS = 300
# EADDRINUSE, TS2304, E0502, ERR_REQUIRE_ESM; but not ERROR or EXPECTED.
_ERROR_CODE = r"\b(?:E(?!RROR|X[CP])[A-Z]{4,}|[A-Z]{1,4}\d{3,5}|ERR_[A-Z_]+)\b"


class Match(NamedTuple):
    memory: Memory
    score: float


def bearing_on_prompt(
    prompt: str, keywords: KeywordIndex, corpus: Corpus, filters: Filters
) -> list[Memory]:
    """At most three memories, best first."""
    return [
        match.memory
        for match in prompt_matches(prompt, keywords, corpus, filters)
        if match.score >= BAR
    ]


def prompt_matches(
    prompt: str, keywords: KeywordIndex, corpus: Corpus, filters: Filters
) -> list[Match]:
    """The best memories for a prompt, whether or not they reach the bar."""
    parts = [clues for part in sentences(users_words(prompt)) if (clues := clues_in(part))]
    whole = list(chain.from_iterable(parts))
    matches = []
    for candidate in candidates_for(whole, keywords, corpus, filters):
        # One sentence may carry the subject, but each is one more chance of a coincidence.
        touched = (part for part in parts if not candidate.held.isdisjoint(part))
        scores = [candidate.score(part) - log(len(parts)) for part in touched]
        matches.append(Match(candidate.memory, max([candidate.score(whole), *scores])))
    return _leading(matches, _MAX_FOR_PROMPT)


def fixes_for_failure(
    command: str, error: str, keywords: KeywordIndex, corpus: Corpus, filters: Filters
) -> list[Memory]:
    """At most two memories that speak of this very error, best first."""
    lines = {line: clues_in(line) for line in complaints(error)}
    typed = {clue.terms for clue in clues_in(command[:_COMMAND_CHARACTERS])}
    matches = []
    for candidate in candidates_for(chain(*lines.values()), keywords, corpus, filters):
        scores = [_score_as_fix(candidate, line, clues, typed) for line, clues in lines.items()]
        if max(scores) >= BAR:
            matches.append(Match(candidate.memory, max(scores)))
    return [match.memory for match in _leading(matches, _MAX_FOR_FAILURE)]


def _score_as_fix(
    candidate: Candidate, line: str, clues: list[Clue], typed: set[tuple[str, ...]]
) -> float:
    """A fix names the error's code, or repeats most of its message and not only the command."""
    text = f"{candidate.memory.description} {candidate.memory.content}"
    if any(code in text for code in re.findall(_ERROR_CODE, line)):
        return BAR + max(0, candidate.score(clues))
    held = candidate.held.intersection(clues)
    share_needed = _SHARE_OF_COMPLAINT * sum(clue.weight for clue in set(clues))
    if sum(clue.weight for clue in held) < share_needed:
        return 0
    if sum(clue.weight for clue in held if clue.terms not in typed) < _BEYOND_COMMAND:
        return 0
    return candidate.score(clues)


def _leading(matches: list[Match], limit: int) -> list[Match]:
    """The best match and those close to it. A clear winner is not padded with runners-up."""
    ranked = sorted(matches, key=lambda match: -match.score)[:limit]
    close = [match for match in ranked[1:] if match.score >= _SHARE_OF_BEST * ranked[0].score]
    return ranked[:1] + close
