"""How long work reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with (stage, done, total) on the caller's thread. It may raise ``Cancelled``."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
