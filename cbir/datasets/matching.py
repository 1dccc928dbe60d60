"""Finding the picture that a person means by a file name."""

import functools
import posixpath
import re
from collections.abc import Iterable, Sequence

from cbir.datasets.names import readable
from cbir.datasets.walk import PICTURE_ENDINGS

NO_FILE = -1
SEVERAL_FILES = -2
PICTURE_NAME = re.compile(rf"\.({'|'.join(PICTURE_ENDINGS)})\s*$", re.IGNORECASE)

_ENDING = re.compile(r"\.[^./\0]*(?![^\0])")
# A spreadsheet saves 007 as 7.
_LEADING_ZEROS = re.compile(r"(?<![^/\0])0+(?=\d+(?![^\0]))")


def shared_folder(paths: Sequence[str]) -> str:
    """The wrapper folders that hold all of ``paths``, with a final slash; else nothing."""
    extremes = [min(paths), max(paths)] if paths else [""]
    folder = posixpath.commonpath([posixpath.dirname(path) for path in extremes])
    return folder and f"{folder}/"


class FileFinder:
    """Names may have more or fewer folders, backslashes, other letter case, or no ending."""

    def __init__(self, paths: Sequence[str]) -> None:
        wrapper = len(shared_folder(paths))
        self._paths = [path[wrapper:] for path in paths] if wrapper else paths
        self._exact = dict(zip(self._paths, range(len(paths)), strict=True))

    def find(self, name: str) -> int:
        """The position of the file, ``NO_FILE`` or ``SEVERAL_FILES``."""
        if (position := self._exact.get(name)) is not None:
            return position
        position = self._by_name.find(plain := _plain(name.strip()).removeprefix("./"))
        if position != NO_FILE or PICTURE_NAME.search(name):
            return position
        return self._by_stem.find(_LEADING_ZEROS.sub("", plain))

    @functools.cached_property
    def _plain_paths(self) -> str:
        return _plain("\0".join(self._paths))  # as one text, which is many times quicker

    @functools.cached_property
    def _by_name(self) -> "_Tails":
        return _Tails(self._plain_paths.split("\0"))

    @functools.cached_property
    def _by_stem(self) -> "_Tails":
        return _Tails(_LEADING_ZEROS.sub("", _ENDING.sub("", self._plain_paths)).split("\0"))


class _Tails:
    """Matches a name and a path when either is the end of the other."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[str, int] = {}
        self._tails: dict[str, int] = {}
        for position, path in enumerate(paths):
            self._whole[path] = SEVERAL_FILES if path in self._whole else position
            tail = path
            while tail := tail.partition("/")[2]:
                self._tails[tail] = SEVERAL_FILES if tail in self._tails else position

    def find(self, name: str) -> int:
        if name not in self._whole and name in self._tails:
            return self._tails[name]
        while name and name not in self._whole:
            name = name.partition("/")[2]
        return self._whole.get(name, NO_FILE)


def _plain(name: str) -> str:
    # `readable` also composes accents, which macOS stores apart from their letters.
    return readable(name).casefold().replace("\\", "/")
