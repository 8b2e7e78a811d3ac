"""`Brain`: the one read path and the one write path, over the store and its indexes."""

from brain.service.drafts import Draft, Saved
from brain.service.reading import Match, Related
from brain.service.writing import Brain

__all__ = ["Brain", "Draft", "Match", "Related", "Saved"]
