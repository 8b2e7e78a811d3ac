"""Whether a memory clearly bears on a prompt or on a failure. Usually none does."""

from brain.memory.corpus import Corpus
from brain.memory.model import Memory
from brain.recall.everyday import specificity
from brain.search.analysis import content_terms, heading_of
from brain.search.keywords import KeywordIndex
from brain.search.query import Filters


def bearing_on_prompt(
    prompt: str, keywords: KeywordIndex, corpus: Corpus, filters: Filters
) -> list[Memory]:
    """At most three memories, best first."""
    text = prompt[:1000]
    weights = {term: specificity(term, term) for term in content_terms(text)}
    found = []
    for hit in keywords.search(text, filters, 3):
        if memory := corpus.at(hit.path):
            held = set(content_terms(f"{heading_of(memory)} {memory.content[:2000]}"))
            shared = sum(weight for term, weight in weights.items() if term in held)
            if shared >= max(2, 0.4 * sum(weights.values())):
                found.append(memory)
    return found


def fixes_for_failure(
    command: str, error: str, keywords: KeywordIndex, corpus: Corpus, filters: Filters
) -> list[Memory]:
    """At most two memories that hold the fix for this error, best first."""
    return bearing_on_prompt(f"{error[-800:]} {command}", keywords, corpus, filters)[:2]
