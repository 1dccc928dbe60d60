import re
from itertools import pairwise

import pytest
import skimage.data
from PIL import Image
from playwright.sync_api import expect

import cbir
from cbir.methods.registry import method_names
from tests.browser.driving import serving, visit
from tests.browser.results import changing_view, press
from tests.pictures import blotches, write_folder

PLUGIN = """
import numpy as np
import cbir

class Greys(cbir.Method):
    name = "greys"
    bins: int = cbir.param(8, "How many", low=2, high=64)

    def extract(self, pixels):
        return np.histogram(pixels, self.bins, (0, 256))[0] / pixels.size

class Unshowable(Greys):
    name = "unshowable"

    def show(self, pixels, focus=None):
        raise ValueError("no luck")
"""
PHOTO, FLAT, TINY = "photos/cat.png", "plain/flat.png", "plain/tiny.png"
AWKWARD = "<img src=x>/![x](y) __init__ <b>.png"

# For each canvas: whether anything is painted on it.
_PAINTED = """canvases => canvases.map(canvas => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    root = write_folder(tmp_path_factory.mktemp("inspect") / "pictures", 15)
    made = {
        PHOTO: Image.fromarray(skimage.data.chelsea()),
        FLAT: Image.new("RGB", (120, 80), "white"),
        TINY: Image.new("RGB", (1, 1), "teal"),
        AWKWARD: blotches(99),
    }
    for path, image in made.items():
        (root / path).parent.mkdir(exist_ok=True)
        image.save(root / path)
    return root


@pytest.fixture(scope="module")
def own_server(pictures):
    (plugin := pictures.with_name("plugin.py")).write_text(PLUGIN)
    with serving(pictures, "--plugin", plugin) as running:
        yield running


@pytest.fixture(scope="module")
def index(pictures):
    return cbir.Index(pictures)


def drawing(page, spec=None):
    """The page's panels, once they are drawn for ``spec``."""
    panels = page.locator(".st-key-panels .panels")
    expect(panels).to_have_attribute("data-spec", spec or re.compile("."))
    return panels


def canvas(page, kind):
    return drawing(page).locator(f"[data-kind={kind}] canvas").first


def choose_method(page, title):
    box = page.get_by_role("combobox", name="Method", exact=True)
    box.click()
    box.fill(title)
    page.get_by_role("option", name=title, exact=True).click()


def strip(page):
    return page.locator(".frame").evaluate_all("all => all.map(frame => frame.dataset.path)")


def top_ten(index, query, spec):
    return [hit.path for hit in index.search(query, spec, top=10)]


def terms_and_distance(page):
    values = page.locator(".term").evaluate_all("all => all.map(term => +term.dataset.value)")
    return values, float(page.locator(".facts").get_attribute("data-distance"))


@pytest.mark.parametrize("view", ["sees", "why"])
@pytest.mark.parametrize(("query", "match"), [(PHOTO, FLAT), (FLAT, TINY), (TINY, PHOTO)])
def test_every_method_draws_both_views(page, own_server, query, match, view):
    titles = {name: cbir.method(name).title for name in method_names()} | {"greys": "Greys"}
    fusions = "grade_sum best"
    visit(page, own_server.url("inspect", query=query, match=match, view=view, methods=fusions))
    for name, title in titles.items():
        choose_method(page, title)
        if name != "greys" and (obstacle := cbir.method(name).unavailable()):
            expect(page.get_by_test_id("stAlert")).to_contain_text(obstacle[:15])
            continue
        panels = drawing(page, name)
        painted = panels.locator("canvas").evaluate_all(_PAINTED)
        assert painted and all(painted), name
        faults = page.locator(".undrawn, .katex-error, [data-testid=stAlert]")
        expect(faults).to_have_count(0)
        expect(page.locator(".katex")).to_have_count(1)
        assert not re.search(r"NaN|undefined|\bnan\b", panels.inner_text()), name
        if view == "why":
            values, distance = terms_and_distance(page)
            power = 2 if "squared" in panels.locator("[data-kind=Terms] h4").inner_text() else 1
            assert sum(values) == pytest.approx(distance**power, rel=1e-3, abs=1e-4), name
            assert all(abs(a) >= abs(b) for a, b in pairwise(values[:9])), name


def test_a_primitive_lights_up_everywhere_and_stays_chosen(page, own_server):
    visit(page, own_server.url("inspect", query=PHOTO))
    blocks, swatches, points = (canvas(page, kind) for kind in ("Overlay", "Swatches", "Points3D"))
    grid = cbir.method("primitives").show(skimage.data.chelsea())[0].regions
    size = blocks.bounding_box()
    spot = {"x": 0.55 * size["width"], "y": 0.45 * size["height"]}
    plain = blocks.screenshot()
    blocks.hover(position=spot)
    for linked in (blocks, swatches, points):
        expect(linked).to_have_attribute("data-lit", str(grid[4, 5]))
    assert changing_view(page, lambda: blocks.click(position=spot))["focus"] == str(grid[4, 5])
    page.mouse.move(0, 0)
    page.reload()
    expect(swatches).to_have_attribute("data-lit", str(grid[4, 5]))
    assert blocks.screenshot() != plain
    assert "focus" not in changing_view(page, lambda: blocks.press("Escape"))


def test_the_keyboard_walks_through_wdschs_blocks(page, own_server):
    visit(page, own_server.url("inspect", query=PHOTO, inspect="wdsch", focus=0))
    blocks = canvas(page, "Overlay")
    blocks.press("ArrowRight")
    blocks.press("ArrowDown")
    assert changing_view(page, lambda: blocks.press("Enter"))["focus"] == "13"
    expect(drawing(page)).to_contain_text("row 2, column 2")
    expect(blocks).to_be_focused()


def test_a_parameter_redraws_at_once_and_indexes_only_when_applied(page, own_server, index):
    visit(page, own_server.url("inspect", query=PHOTO, inspect="primitives:radius=40"))
    before = drawing(page).locator("h4").first.inner_text()
    slider = page.get_by_role("slider", name="Radius")
    draft = cbir.method(changing_view(page, lambda: slider.press("Home"))["inspect"])
    expect(drawing(page, draft.spec).locator("h4").first).not_to_have_text(before)
    assert strip(page) == top_ten(index, PHOTO, "primitives")
    expect(page.locator(".stale")).to_have_text("Ranked at the old settings until you apply")

    changing_view(page, page.get_by_text("Why this match").click)
    expect(drawing(page)).to_contain_text("No rank at these settings yet")
    drafted = terms_and_distance(page)[1]
    assert not index.build(()).is_indexed(draft)

    match = page.locator(".frame[aria-pressed=true]").get_attribute("data-path")
    view = changing_view(page, lambda: press(page, "Apply to 19 pictures"))
    assert view["methods"].split() == [draft.spec, *cbir.SEVEN[1:]]
    assert index.build(()).is_indexed(draft)
    hit = next(hit for hit in index.search(PHOTO, draft) if hit.path == match)
    expect(drawing(page)).to_contain_text(f"Rank {hit.rank} of 18")
    expect(page.locator(".stale")).to_have_count(0)
    assert terms_and_distance(page)[1] == drafted == pytest.approx(hit.distance, rel=1e-5)


def test_a_result_is_explained_beside_its_rank_under_every_method(page, own_server, index):
    visit(page, own_server.url("inspect", query=PHOTO))
    match = top_ten(index, PHOTO, "primitives")[3]
    view = changing_view(page, page.locator(".frame").nth(3).click)
    assert (view["view"], view["match"]) == ("why", match)
    expect(drawing(page)).to_contain_text("Rank 4 of 18")
    expect(drawing(page)).to_contain_text("distance in the other direction")
    for name in (*cbir.SEVEN, "grade_sum"):
        rank = next(hit.rank for hit in index.search(PHOTO, name) if hit.path == match)
        expect(page.locator(f'.standing[data-spec="{name}"] b')).to_have_text(str(rank))
    page.locator(".term").first.hover()
    expect(canvas(page, "Matches")).to_have_attribute("data-lit", re.compile(r"\d"))
    view = changing_view(page, page.locator('.standing[data-spec="color_layout"]').click)
    assert (view["inspect"], view["match"]) == ("color_layout", match)
    expect(drawing(page, "color_layout")).to_contain_text(match)


def test_a_fusion_waits_to_be_applied(page, own_server):
    spec = "best:links=3"
    visit(page, own_server.url("inspect", query=PHOTO, inspect=spec, view="why"))
    expect(page.get_by_test_id("stAlert")).to_contain_text("needs the whole collection")
    assert changing_view(page, lambda: press(page, "Apply to 19 pictures"))["best"] == spec
    expect(page.locator(".facts")).to_be_visible()


def test_names_stay_text(page, own_server):
    visit(page, own_server.url("inspect", query=PHOTO, match=AWKWARD, view="why", inspect="greys"))
    expect(drawing(page).locator("figcaption").nth(1)).to_have_text(AWKWARD)
    assert page.locator("img[src=x]").count() == 0


def test_a_mangled_link_and_a_faulty_plugin_get_messages(page, own_server):
    nonsense = dict.fromkeys(("inspect", "match", "focus"), "![x](y) :=,")
    visit(page, own_server.url("inspect", query=PHOTO, view="why", **nonsense))
    expect(drawing(page, "primitives")).to_contain_text("Rank 1 of 18")
    visit(page, own_server.url("inspect", query=PHOTO, inspect="unshowable", focus=10**12))
    expect(page.get_by_test_id("stAlert")).to_contain_text(re.compile("unshowable.*cat.*no luck"))
    choose_method(page, "Greys")
    drawing(page, "greys")
