"""The check that every method passes, built in or your own."""

from collections.abc import Iterator, Mapping

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.errors import MethodError
from cbir.methods import registry
from cbir.methods.base import Method, Ranker
from cbir.methods.gallery import Gallery
from cbir.methods.guards import blaming, checked_distances, checked_feature, shape_mismatch
from cbir.methods.parameters import Parameter, Value

_PHOTO = "a colourful 96 × 64 picture"


def check_method(method: str | Ranker | type[Ranker]) -> None:
    """Raise ``MethodError``, naming the picture and the cause, unless a method keeps its contract.

    On ordinary, flat, grey, thin and 1 × 1 pictures: features are finite, repeatable and of one
    length; distances are finite and do not depend on the gallery's order; ``show`` draws the
    feature that search uses; the terms of ``explain`` add up; and a parameter declared as
    ``matching`` leaves the feature alone. A fusion is checked through its parts.
    """
    ranker = method() if isinstance(method, type) else registry.method(method)
    if obstacle := ranker.unavailable():
        raise MethodError(obstacle)
    for part in ranker.parts:
        _check(part, sample_pictures())


def sample_pictures() -> dict[str, Pixels]:
    """Pictures that trip methods up, by description."""
    random = np.random.default_rng(0)
    y, x = np.mgrid[:64, :96]
    photo = np.stack([x * 2.2, y * 3.4, 110 + 100 * np.sin(x / 7) * np.cos(y / 5)], axis=-1)
    photo[12:40, 20:50] = (200, 30, 30)
    photo += random.uniform(0, 30, photo.shape)
    pictures = {
        _PHOTO: photo,
        "a tall picture of noise": random.integers(0, 256, (75, 41, 3)),
        "a grey picture": photo[..., :1].repeat(3, axis=2),
        "a flat black picture": np.zeros((32, 48, 3)),
        "a flat white picture": np.full((48, 32, 3), 255),
        "a picture one pixel high": photo[20:21],
        "a 1 × 1 picture": np.array([[[30, 140, 220]]]),
    }
    return {name: picture.astype(np.uint8) for name, picture in pictures.items()}


def _check(method: Method, pictures: Mapping[str, Pixels]) -> None:
    features: list[Array] = []
    for name, pixels in pictures.items():
        with blaming(method, name):
            features.append(checked_feature(method, pixels))
            _require(not (cause := shape_mismatch(features[-1], features[0])), str(cause))
            _check_repeatable(method, pixels, features[-1])
            _check_show(method, pixels, features[-1])
    with blaming(method, _PHOTO):
        gallery = method.pack(features)
        _check_matching_parameters(method, pictures[_PHOTO], features[0])
    for (name, pixels), feature in zip(pictures.items(), features, strict=True):
        with blaming(method, name):
            distances = _check_distances(method, feature, gallery)
            _check_explanation(method, pixels, pictures[_PHOTO], gallery, distances[0])


def _check_repeatable(method: Method, pixels: Pixels, feature: Array) -> None:
    again = checked_feature(method, pixels)
    _require(np.array_equal(again, feature), "extract gave another feature the second time")


def _check_show(method: Method, pixels: Pixels, feature: Array) -> None:
    for focus in (None, 0, 10**6):
        panels = method.show(pixels.copy(), focus)
        drawn = [panel.feature for panel in panels if panel.feature is not None]
        _require(bool(drawn), "no panel of show sets its feature")
        same = all(d.size == feature.size and _close(d.ravel(), feature.ravel()) for d in drawn)
        _require(same, "show draws another feature than extract returns")


def _check_matching_parameters(method: Method, pixels: Pixels, feature: Array) -> None:
    for parameter in method.parameters():
        for value in _extremes(parameter) if parameter.matching else ():
            changed = checked_feature(method.with_settings(**{parameter.name: value}), pixels)
            cause = f"{parameter.name} is declared as matching, yet it changes the feature"
            _require(np.array_equal(changed, feature), cause)


def _extremes(parameter: Parameter) -> Iterator[Value]:
    if isinstance(parameter.default, bool):
        yield from (False, True)
    else:
        limits = (limit for limit in (parameter.low, parameter.high) if limit is not None)
        yield from parameter.choices or limits


def _check_distances(method: Method, feature: Array, gallery: Gallery) -> Array:
    count = len(gallery)
    distances = checked_distances(np.asarray(method.distances(feature, gallery)), count)
    backwards = method.distances(feature, gallery.take(np.arange(count)[::-1]))
    tail = method.distances(feature, gallery.part(2, count))
    _require(
        _close(backwards[::-1], distances) and _close(tail, distances[2:]),
        "a distance depends on the other images of the gallery; use statistics for that",
    )
    return distances


def _check_explanation(
    method: Method, query: Pixels, match: Pixels, gallery: Gallery, distance: float
) -> None:
    explanation = method.explain(query.copy(), match.copy(), gallery.statistics)
    _require(_close(explanation.distance, distance), "explain gives another distance than search")
    total = sum(term.value for term in explanation.terms)
    expected = explanation.distance**2 if explanation.squared else explanation.distance
    _require(_close(total, expected), f"explain's terms add up to {total:g}, not {expected:g}")


def _close(values: Array | float, expected: Array | float) -> bool:
    return bool(np.allclose(values, expected, rtol=1e-3, atol=1e-4))


def _require(holds: bool, cause: str) -> None:
    if not holds:
        raise MethodError(cause)
