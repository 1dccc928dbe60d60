"""Errors whose message is written for the user."""


class CbirError(Exception):
    """Something the user can put right; the message says what and how."""


class ImageError(CbirError):
    """A picture cannot be read. The message is the reason, without the file's name."""


class MethodError(CbirError):
    """A method raised or returned something unusable; the other methods are unaffected."""


class CollectionChanged(CbirError):
    """A file changed or vanished after its collection was listed."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has changed or vanished since the folder was read. Try again.")
        self.path = path


class Cancelled(CbirError):
    """Raised by a progress callback to stop long work; what is finished is kept."""
