"""A neural network's view of a picture, as a yardstick for the classic methods."""

import functools
import importlib.util
import threading
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from cbir.arrays import Array, Pixels
from cbir.errors import CbirError
from cbir.methods.base import Method
from cbir.methods.color_spaces import as_bytes
from cbir.methods.gallery import Statistics
from cbir.methods.lighting import lit
from cbir.methods.metrics import METRICS
from cbir.methods.panels import Bars, Explanation, Matches, Overlay, Panel, Picture, Term
from cbir.progress import Progress, silent

MODEL = "facebook/dinov2-small"

_FILES = ("config.json", "model.safetensors")
_PACKAGES = ("torch", "transformers", "huggingface_hub")
_NEEDS_EXTRA = (
    'DINOv2 needs the deep extra. In the CBIR Lab folder run pip install ".[deep]", '
    "then cbir download dinov2."
)
_NEEDS_MODEL = "DINOv2 needs its model, 88 MB from huggingface.co. Run: cbir download dinov2"
# The model's own preprocessing.
_SIDE, _KEPT = 224, 224 / 256
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_GRID = 16
_MATCHED_PATCHES = 12
_loading = threading.Lock()


class Dinov2(Method):
    """The class token of DINOv2-small. Only ``download`` touches the network.

    As in the model's own preprocessing, it sees the central square of 87.5% of the shorter side;
    here the crop and the resizing are one step, so the pixels differ by a fraction of one.
    """

    name = "dinov2"
    title = "DINOv2"
    summary = (
        "A neural network, trained without labels, sums the picture up in 384 numbers. It knows "
        "shapes and objects, so it finds a red bus from a blue one, which no colour method can. "
        "Its numbers have no names, and it is far slower than the rest."
    )
    metric = "cosine"
    formula = METRICS[metric].formula
    source = f"Meta's {MODEL} model, class token"

    @staticmethod
    def can_download() -> bool:
        """Whether the model is all that is missing."""
        return _has_extra() and _model_folder() is None

    @staticmethod
    def download(progress: Progress = silent) -> Path:
        """Fetch the model into Hugging Face's cache, unless it is there, and return its folder."""
        if not _has_extra():
            raise CbirError(_NEEDS_EXTRA)
        if folder := _model_folder():
            return folder
        from huggingface_hub import hf_hub_download

        for name in _FILES:
            progress(f"Downloading {MODEL}", 0, 0)
            try:
                file = hf_hub_download(MODEL, name, token=False)
            except Exception as error:  # the hub's client raises many unrelated types
                raise CbirError(
                    f"Cannot download {MODEL} ({type(error).__name__}). "
                    "Check the connection and the free disk space, then try again."
                ) from error
        return Path(file).parent

    def unavailable(self) -> str | None:
        if not _has_extra():
            return _NEEDS_EXTRA
        return None if _model_folder() else _NEEDS_MODEL

    def extract(self, pixels: Pixels) -> Array:
        return np.array(self._tokens(_central_square(pixels))[0])

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        square = _central_square(pixels)
        tokens = self._tokens(square)
        patches = _unit(tokens[1:] - tokens[1:].mean(axis=0))
        chosen = focus if focus in range(len(patches)) else (_GRID + 1) * (_GRID // 2)
        return [
            Overlay(
                title="The 16 × 16 patches",
                caption="The network sees the central square. Choose a patch.",
                pixels=square,
                regions=np.arange(_GRID**2).reshape(_GRID, _GRID),
                pickable=True,
                focus=chosen,
            ),
            Picture(
                title="Patches like the chosen one",
                caption="Likeness follows the object and its parts, not the colour.",
                pixels=lit(square, _grid(np.clip(1.5 * patches @ patches[chosen], 0, 1))),
            ),
            Picture(
                title="The patches' features as colours",
                caption="Their three principal components, drawn as red, green and blue.",
                pixels=_false_colors(patches),
            ),
            Bars(
                title="The class token",
                caption="Search uses only these 384 numbers, which sum up all the patches.",
                values=tokens[0],
                span=12,
                feature=tokens[0],
            ),
        ]

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        squares = _central_square(query), _central_square(match)
        ours, theirs = map(self._tokens, squares)
        costs, _ = self.terms(ours[0], theirs[0], statistics)
        return Explanation(
            distance=self.distance(ours[0], theirs[0], statistics),
            terms=list(map(Term, self.components(len(costs))[0], costs.tolist())),
            panels=[_matching_patches(squares, _unit(ours[1:]) @ _unit(theirs[1:]).T)],
        )

    def _tokens(self, square: Pixels) -> Array:
        """The class token, then one for each patch."""
        if obstacle := self.unavailable():
            raise CbirError(obstacle)
        with _loading:
            network = _network(_model_folder())
        import torch

        planes = ((square / 255 - _MEAN) / _DEVIATION).astype(np.float32).transpose(2, 0, 1)
        with torch.inference_mode():
            return np.asarray(network(torch.from_numpy(planes[None])).last_hidden_state[0].numpy())


def _has_extra() -> bool:
    return all(map(importlib.util.find_spec, _PACKAGES))


def _model_folder() -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    files = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    return Path(files[0]).parent if all(isinstance(file, str) for file in files) else None


@functools.cache
def _network(folder: Path) -> Any:
    import transformers

    transformers.logging.disable_progress_bar()
    return transformers.Dinov2Model.from_pretrained(folder, local_files_only=True).eval()


def _central_square(pixels: Pixels) -> Pixels:
    height, width, _ = pixels.shape
    side = _KEPT * min(height, width)
    box = (width - side) / 2, (height - side) / 2, (width + side) / 2, (height + side) / 2
    return np.array(Image.fromarray(pixels).resize((_SIDE, _SIDE), Image.Resampling.BICUBIC, box))


def _matching_patches(squares: tuple[Pixels, Pixels], likeness: Array) -> Matches:
    partners = likeness.argmax(axis=1)
    mutual = np.flatnonzero(likeness.argmax(axis=0)[partners] == np.arange(len(partners)))
    ours = mutual[np.argsort(-likeness[mutual, partners[mutual]])][:_MATCHED_PATCHES]
    numbers = _grid(np.arange(_GRID**2))
    query, match = (
        Overlay(title=title, pixels=square, regions=np.where(np.isin(numbers, used), numbers, -1))
        for title, square, used in zip(
            ("Query", "Match"), squares, (ours, partners[ours]), strict=True
        )
    )
    return Matches(
        title="Patches that the network finds alike",
        caption="Each is the other's closest. They are a hint; search uses the class token.",
        query=query,
        match=match,
        pairs=np.column_stack([ours, partners[ours]]),
        costs=likeness[ours, partners[ours]],
        cost_title="cosine",
    )


def _false_colors(patches: Array) -> Pixels:
    components = np.linalg.svd(patches, full_matrices=False)[0][:, :3]
    return as_bytes(255 * _grid((components - components.min(0)) / (np.ptp(components, 0) + 1e-9)))


def _grid(values: Array) -> Array:
    return values.reshape(_GRID, _GRID, *values.shape[1:])


def _unit(rows: Array) -> Array:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))
