"""Spec updates: tasks that correct the documents which describe changed code."""

from brain.tasks.specs.ledger import note_changes
from brain.tasks.specs.survey import Survey
from brain.tasks.specs.updates import queue_spec_update, review

__all__ = ["Survey", "note_changes", "queue_spec_update", "review"]
