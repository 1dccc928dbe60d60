"""Public datasets, downloaded when the user asks."""

import functools
import importlib.resources
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from cbir.errors import CbirError
from cbir.progress import Progress

if TYPE_CHECKING:
    from requests import RequestException

_CHUNK_BYTES = 1 << 18
_SECONDS_OF_SILENCE = 20


@dataclass(frozen=True)
class Offer:
    """A dataset in the catalogue."""

    name: str
    description: str
    licence: str
    url: str
    size: int = 0
    checksum: str | None = None
    class_names: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Readable names for its folders."""

    @property
    def can_be_fetched(self) -> bool:
        """Whether a download could be checked; if not, the dataset is only linked to."""
        return bool(self.checksum and self.size)


def offers() -> tuple[Offer, ...]:
    """The catalogue in the file that ``CBIR_CATALOGUE`` names, or else the one that ships."""
    if not (own := os.environ.get("CBIR_CATALOGUE")):
        return shipped_offers()
    try:
        return _parsed(Path(own).expanduser().read_text("utf-8-sig"))
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise CbirError(f"CBIR_CATALOGUE names {own}, which cannot be used: {error}") from error


@functools.cache
def shipped_offers() -> tuple[Offer, ...]:
    """The package's own catalogue."""
    return _parsed((importlib.resources.files("cbir_data") / "catalogue.toml").read_text("utf-8"))


def _parsed(text: str) -> tuple[Offer, ...]:
    return tuple(Offer(**item) for item in tomllib.loads(text)["dataset"])


def fetch(offer: Offer, file: Path, progress: Progress) -> None:
    """Download an offer's archive to ``file``, which appears only once its checksum is right."""
    import pooch
    import requests

    if not offer.can_be_fetched:
        raise CbirError(f"{offer.name} has no checksum or size. Get it from {offer.url} yourself.")
    received = 0

    def download(url: str, scratch: str, _: object) -> None:
        with Path(scratch).open("wb") as stream:

            def write(chunk: bytes) -> None:
                nonlocal received
                received += stream.write(chunk)
                if received > offer.size:
                    raise CbirError(_wrong_file(offer))
                progress("Downloading (MB)", round(received / 1e6), round(offer.size / 1e6))

            downloader = pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES, timeout=_SECONDS_OF_SILENCE)
            downloader(url, SimpleNamespace(write=write, flush=stream.flush), None)

    progress("Connecting", 0, 0)
    try:
        pooch.retrieve(offer.url, offer.checksum, file.name, file.parent, downloader=download)
    except requests.RequestException as error:
        has_begun = received > 0 or isinstance(error, requests.exceptions.ChunkedEncodingError)
        raise CbirError(_network_fault(offer, error, has_begun)) from error
    except ValueError as error:
        raise CbirError(_wrong_file(offer)) from error


def _wrong_file(offer: Offer) -> str:
    return f"What arrived is not {offer.name} as published, so it was discarded. Try again."


def _network_fault(offer: Offer, error: "RequestException", has_begun: bool) -> str:
    host = urlsplit(offer.url).hostname
    if error.response is not None:
        return (
            f"{host} answered {error.response.status_code} for {offer.name}. "
            "Try again later, or find the archive elsewhere and add it."
        )
    if has_begun:
        return f"The download of {offer.name} broke off. Try again."
    return f"Cannot download {offer.name} from {host}. Check the network connection and try again."
