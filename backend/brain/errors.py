"""Failures that are the user's to know about, as opposed to bugs."""


class BrainError(Exception):
    """A refusal or failure whose message is one clear line that names the cause."""


class InvalidInputError(BrainError):
    """The request can never succeed as written."""


class NotFoundError(BrainError):
    """No memory, version or store answers to that name."""


class AlreadyExistsError(BrainError):
    """The name is taken."""


class StoreError(BrainError):
    """The store cannot be read or written."""
