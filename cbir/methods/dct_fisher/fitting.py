"""Fitting the vocabularies. No label is used, and neither names nor order matter."""

import dataclasses
import hashlib
import warnings
from collections.abc import Iterable, Sequence
from importlib import resources

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.images import load_image
from cbir.methods.dct_fisher.patches import KINDS, patches_of
from cbir.methods.dct_fisher.vocabulary import Vocabulary
from cbir.progress import Progress, silent

WORDS = 32
DIMENSIONS = 21

# Public domain or CC0. Only these give the example patches, which ship with the package.
_FREE_PHOTOS = (
    "astronaut.png",
    "brick.png",
    "camera.png",
    "chelsea.png",
    "coffee.png",
    "coins.png",
    "grass.png",
    "gravel.png",
    "ihc.png",
    "rocket.jpg",
)
_PATCHES_OF_GIVEN, _PATCHES_OF_FREE = 30_000, 12_000
_LEAST_VARIANCE = 0.02
_ITERATIONS = 40
_EXAMPLES = 4


def fit_vocabularies(
    photos: Iterable[Pixels], progress: Progress = silent
) -> dict[str, Vocabulary]:
    """A vocabulary for each kind of patch, from ``photos`` and ten of scikit-image's.

    Every second photo has its channels swapped and its colours faded, so that the words do not
    all take the colours of one subject.
    """
    random = np.random.default_rng(0)
    given = sorted(photos, key=lambda photo: hashlib.sha256(photo.tobytes()).digest())
    given[1::2] = [_recolored(photo, random) for photo in given[1::2]]
    folder = resources.files("skimage.data")
    free = [load_image(folder.joinpath(name).read_bytes()) for name in _FREE_PHOTOS]
    colorful = [photo for photo in free if np.ptp(photo, axis=2).any()]
    shown = free + [photo[..., order] for photo in colorful for order in ([1, 0, 2], [2, 1, 0])]
    vocabularies = {}
    for done, kind in enumerate(KINDS):
        progress("Fitting vocabularies", done, len(KINDS))
        samples = [
            *_samples(given, kind, _PATCHES_OF_GIVEN, random),
            *_samples(free, kind, _PATCHES_OF_FREE, random),
        ]
        vocabularies[kind] = _with_examples(_fitted(np.hstack(samples)), shown, kind)
    return vocabularies


def _recolored(photo: Pixels, random: np.random.Generator) -> Pixels:
    grey = photo.mean(axis=2, keepdims=True)
    swapped = photo[..., random.permutation(3)]
    return np.asarray(grey + (swapped - grey) * random.uniform(0.1, 0.8), np.uint8)


def _samples(
    photos: Sequence[Pixels], kind: str, count: int, random: np.random.Generator
) -> Iterable[Array]:
    for photo in photos:
        descriptors = patches_of(photo, kind).descriptors
        chosen = random.permutation(descriptors.shape[1])[: -(-count // len(photos))]
        yield descriptors[:, chosen]


def _fitted(descriptors: Array) -> Vocabulary:
    from sklearn.decomposition import PCA
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    rows = descriptors.T.astype(np.float64)
    pca = PCA(DIMENSIONS, whiten=True, svd_solver="covariance_eigh").fit(rows)
    mixture = GaussianMixture(
        WORDS,
        covariance_type="diag",
        reg_covar=_LEAST_VARIANCE,
        max_iter=_ITERATIONS,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(pca.transform(rows))
    axes = pca.components_ / np.sqrt(pca.explained_variance_)[:, None]
    order = np.argsort(mixture.means_[:, 0])
    learned = (mixture.weights_[order], mixture.means_[order], mixture.covariances_[order])
    center, axes, priors, means, variances = (
        array.astype(np.float32) for array in (pca.mean_, axes, *learned)
    )
    return Vocabulary(center, axes, priors, means, variances, examples=np.empty(0, np.uint8))


def _with_examples(vocabulary: Vocabulary, photos: Sequence[Pixels], kind: str) -> Vocabulary:
    """Each word's most typical patches, at most one from a photo."""
    patches, densities = [], []
    for photo in photos:
        found = patches_of(photo, kind)
        density = vocabulary.log_densities(vocabulary.powers(found.descriptors))
        patches.append([found.cut(patch) for patch in density.argmax(axis=1).tolist()])
        densities.append(density.max(axis=1))
    best_photos = np.argsort(-np.array(densities), axis=0)[:_EXAMPLES].T
    examples = np.array(patches)[best_photos, np.arange(WORDS)[:, None]]
    return dataclasses.replace(vocabulary, examples=examples)
