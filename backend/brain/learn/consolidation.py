"""Condensing rules that have outgrown the briefing into a few principles. The rules stay."""

from collections import Counter

import numpy as np

from brain.errors import BrainError
from brain.learn.advice import condense
from brain.learn.consent import chosen_llm
from brain.memory.model import Memory
from brain.recall.briefing import rules_overflow
from brain.recall.principles import MAX_PRINCIPLES, checksum, condensable_rules
from brain.recall.snapshot import Snapshot
from brain.search.analysis import content_terms
from brain.service import Brain
from brain.state.log import log_failure
from brain.state.principles import Principle

_ROUNDS = 20
_OTHERS = "Other rules"
# A few new rules are told in full beside the principles, which saves an LLM call for each.
_NEW_RULES_TOLERATED = 3


def consolidate(brain: Brain) -> list[Principle]:
    """Bring the principles up to date, if the rules need any and have changed."""
    brain.refresh()
    workspace = brain.workspace
    rules, _ = condensable_rules(Snapshot(workspace))
    saved = workspace.principles.load()
    condensed = {source for principle in saved for source in principle.sources.items()}
    present = {(rule.name, checksum(rule)) for rule in rules}
    if not rules_overflow(workspace, rules):
        principles = []
    elif saved and condensed <= present and len(present - condensed) <= _NEW_RULES_TOLERATED:
        return saved
    else:
        principles = _written_by_llm(brain, rules) or _clustered(rules)
    if principles != saved:
        workspace.principles.save(principles)
    return principles


def _written_by_llm(brain: Brain, rules: list[Memory]) -> list[Principle]:
    try:
        llm = chosen_llm(brain.workspace)
        written = condense(llm, rules) if llm else []
    except BrainError as error:
        log_failure("condensing rules", error)
        return []
    checksums = {rule.name: checksum(rule) for rule in rules}
    principles = [
        Principle(theme, text, {name: checksums[name] for name in names})
        for theme, text, names in written
    ]
    covered = {name for principle in principles for name in principle.sources}
    rest = {name: value for name, value in checksums.items() if name not in covered}
    return [*principles, Principle(_OTHERS, "", rest)] if principles and rest else principles


def _clustered(rules: list[Memory]) -> list[Principle]:
    """Spherical k-means over the rules' terms. Each group lists its most typical rules first."""
    texts = [" ".join([rule.description, *rule.tags, rule.content[:1000]]) for rule in rules]
    points = _term_vectors(texts)
    # A rule that shares no term is far from everything, itself included. The first centre takes
    # all such rules, and none may seed another.
    is_loner = ~points.any(axis=1)
    centres = points[[is_loner.argmax()]]
    while len(centres) < min(MAX_PRINCIPLES, len(rules)):
        farthest = np.argmin((points @ centres.T).max(axis=1) + 2 * is_loner)
        centres = np.vstack([centres, points[farthest]])
    for _ in range(_ROUNDS):
        nearest = (points @ centres.T).argmax(axis=1)
        groups = [np.flatnonzero(nearest == number) for number in np.unique(nearest)]
        centres = _unit(np.array([points[group].sum(axis=0) for group in groups]))

    principles = []
    for group, centre in zip(groups, centres, strict=True):
        order = sorted(group, key=lambda i: (-rules[i].weight, -float(points[i] @ centre)))
        theme = rules[order[0]].headline if centre.any() else _OTHERS
        principles.append(Principle(theme, "", {rules[i].name: checksum(rules[i]) for i in order}))
    return sorted(principles, key=lambda principle: -len(principle.sources))


def _term_vectors(texts: list[str]) -> np.ndarray:
    """TF-IDF rows, over the terms that at least two texts share."""
    terms = [{term for term in content_terms(text) if term.isalpha()} for text in texts]
    counts = Counter(term for found in terms for term in found)
    vocabulary = sorted(term for term, count in counts.items() if count > 1) or [""]
    weights = np.log([len(texts) / max(counts[term], 1) for term in vocabulary])
    present = np.array([[term in found for term in vocabulary] for found in terms])
    return _unit(present * weights)


def _unit(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
