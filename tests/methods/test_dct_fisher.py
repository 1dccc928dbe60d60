import numpy as np
import pytest
from PIL import Image
from scipy.fft import dctn
from scipy.spatial.distance import cosine
from scipy.special import logsumexp
from scipy.stats import norm
from skimage import data
from skimage.color import rgb2lab

import cbir
from cbir.cli import main
from cbir.methods.dct_fisher import fitting
from cbir.methods.dct_fisher import method as method_module
from cbir.methods.dct_fisher.encoding import encode
from cbir.methods.dct_fisher.patches import KINDS, patches_of
from cbir.methods.dct_fisher.vocabulary import decode_vocabulary, shipped_vocabulary
from cbir.methods.panels import Matches, Overlay, Tiles
from tests.pictures import blotches

CAT = data.chelsea()


def lab_of_patch(patches, patch):
    return rgb2lab(patches.cut(patch))


@pytest.mark.parametrize("patch", [0, 777, 2000, 2700, 3150])
def test_dct_numbers_match_scipy_and_scikit_image(patch):
    patches = patches_of(CAT, "dct")
    lightness, *chroma = np.moveaxis(
        dctn(lab_of_patch(patches, patch), axes=(0, 1), norm="ortho"), 2, 0
    )
    low = np.add.outer(np.arange(8), np.arange(8)) < 5
    sizes = [
        *np.abs(lightness[low][1:]),
        np.linalg.norm(lightness[~low]),
        *(np.hypot(plane[0, 1], plane[1, 0]) for plane in chroma),
    ]
    found = patches.descriptors[:, patch]
    np.testing.assert_allclose(np.expm1(found[:17]), sizes, atol=0.3)
    np.testing.assert_allclose(
        10 * found[17:20], lab_of_patch(patches, patch).mean((0, 1)), atol=0.1
    )


def test_mosaic_numbers_are_each_cells_moments():
    patches = patches_of(CAT, "color")
    cells = lab_of_patch(patches, 1234).reshape(4, 4, 4, 4, 3)
    found = patches.descriptors[:-1, 1234].reshape(4, 4, 6)
    np.testing.assert_allclose(10 * found[..., :3], cells.mean(axis=(1, 3)), atol=0.15)
    np.testing.assert_allclose(np.exp(found[..., 3:]) - 0.5, cells.std(axis=(1, 3)), atol=0.15)


def test_each_of_eight_slopes_has_a_direction_of_its_own():
    y, x = np.mgrid[-104:104, -104:104]
    strongest = set()
    for right, down in {(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1)} - {(0, 0)}:
        ramp = (128 + 2 * (right * x + down * y)).clip(0, 255).astype(np.uint8)
        patches = patches_of(ramp[..., None].repeat(3, axis=2), "gradient")
        rows, columns = patches.grids[0]
        shares = patches.descriptors[:8, rows // 2 * columns + columns // 2] ** 2
        assert shares.max() > 0.9 * shares.sum()
        strongest.add(shares.argmax())
    assert len(strongest) == 8


@pytest.mark.parametrize("kind", KINDS)
def test_the_vector_is_the_gradient_of_the_likelihood(kind):
    """The textbook definition, word by word in double precision."""
    patches, words = patches_of(CAT, kind), shipped_vocabulary(kind)
    points = (patches.descriptors.T.astype(float) - words.center) @ words.axes.T
    deviations = np.sqrt(words.variances)
    joint = np.log(words.priors) + norm.logpdf(points[:, None], words.means, deviations).sum(2)
    shares = np.exp(joint - logsumexp(joint, axis=1, keepdims=True))
    weights = np.exp(-5 * ((patches.centers - 0.5) ** 2).sum(axis=0))
    found = encode(CAT, kind, 5.0).vector
    for word in np.flatnonzero(shares.mean(axis=0) > 1e-4):
        z = (points - words.means[word]) / deviations[word]
        gradient = (weights * shares[:, word]) @ np.hstack([z, (z**2 - 1) / np.sqrt(2)])
        gradient /= weights.sum() * np.sqrt(words.priors[word])
        rooted = np.sign(gradient) * np.abs(gradient) ** 0.3
        expected = 250 * rooted / (np.linalg.norm(rooted) + 0.1)
        np.testing.assert_allclose(found[word], expected, atol=2)


def test_distance_is_the_cosine_about_the_collections_mean():
    method = cbir.method("dct_fisher")
    features = np.array([method.extract(np.array(blotches(seed))) for seed in range(6)])
    centered = features - features.sum(axis=0) / (6 + 4)
    found = method.distances(features[0], method.pack(list(features)))
    np.testing.assert_allclose(found, [cosine(centered[0], row) for row in centered], atol=1e-5)
    assert found[0] == 0
    assert features[0].nbytes == 1344


def test_center_bias_discounts_the_border():
    framed = CAT.copy()
    framed[:, :60] = framed[:, -60:] = data.coffee()[:300, :60]
    others = [np.array(blotches(seed)) for seed in range(3)]

    def distance(center_bias):
        method = cbir.method("dct_fisher", center_bias=center_bias)
        gallery = method.pack([method.extract(pixels) for pixels in (framed, *others)])
        return method.distances(method.extract(CAT), gallery)[0]

    assert distance(20) < distance(5) < distance(0)


def test_show_draws_the_vocabulary_and_where_the_chosen_word_occurs():
    halves = np.array(Image.fromarray(CAT).resize((240, 160)))
    halves[:, 120:] = (40, 90, 220)
    method = cbir.method("dct_fisher")
    words = next(panel for panel in method.show(halves) if isinstance(panel, Overlay)).regions
    _, where, _, vocabulary, _ = method.show(halves, int(words[len(words) // 2, -4]))
    assert isinstance(vocabulary, Tiles)
    assert len(vocabulary.pictures) == 32
    assert where.pixels[80, 200, 2] > 150
    assert where.pixels[:, :100].mean() < 40


def test_explain_points_at_the_region_that_two_pictures_share():
    gravel = data.gravel()[:200, :150, None].repeat(3, axis=2)
    query = np.hstack([gravel, np.full_like(gravel, (200, 30, 30))])
    match = np.hstack([np.full_like(gravel, (30, 60, 220)), gravel])
    method = cbir.method("dct_fisher")
    gallery = method.pack([method.extract(np.array(blotches(seed))) for seed in range(12)])
    explanation = method.explain(query, match, gallery.statistics)
    matches = next(panel for panel in explanation.panels if isinstance(panel, Matches))
    ours, theirs = (
        np.nonzero(side.regions == matches.pairs[0, 0])[1].mean() / side.regions.shape[1]
        for side in (matches.query, matches.match)
    )
    assert ours < 0.4 < 0.6 < theirs
    assert explanation.panels[-1].values.sum() == pytest.approx(1 - explanation.distance, abs=1e-4)


def test_another_vocabulary_changes_the_cache_key(monkeypatch):
    before = cbir.method("dct_fisher").feature_key
    monkeypatch.setattr(method_module, "shipped_digest", lambda: "refitted")
    assert cbir.method("dct_fisher").feature_key != before


def test_the_command_refits_a_vocabulary_that_describes_its_photos(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_PATCHES_OF_GIVEN", 2000)
    monkeypatch.setattr(fitting, "_PATCHES_OF_FREE", 500)
    main_arguments = ["vocabulary", str(folder), "--output", str(tmp_path / "words.npz")]
    with pytest.raises(SystemExit) as ended:
        main(main_arguments)
    assert ended.value.code == 0
    descriptors = patches_of(np.array(blotches(100)), "dct").descriptors

    def fit(words):
        volume = np.linalg.slogdet(words.axes)[1]
        return logsumexp(words.log_densities(words.powers(descriptors)), axis=0).mean() + volume

    refitted = decode_vocabulary((tmp_path / "words.npz").read_bytes(), "dct")
    assert fit(refitted) > fit(shipped_vocabulary("dct"))
    assert refitted.examples.shape == (32, 4, 8, 8, 3)
