import pytest
from playwright.sync_api import expect

import cbir
from cbir.datasets import add_dataset, remove_dataset
from tests.browser.driving import visit
from tests.browser.results import changing_view
from tests.pictures import blotches, write_folder

QUERY = "red/000.png"
METHODS = {"methods": "color_moments color_layout"}
AWKWARD = "<img src=x> *a*"

# The opacity of the map where a picture lies.
_OPACITY = """(pointer, path) => {
    const [x, y] = pointer.spotOf(path).map(Math.floor);
    return pointer.previousSibling.getContext("2d").getImageData(x, y, 1, 1).data[3];
}"""


@pytest.fixture
def listed():
    """Puts a folder on the dataset list for one test, and gives its key."""
    keys = []

    def add(folder):
        keys.append(add_dataset(folder).key)
        return keys[-1]

    yield add
    for key in keys:
        remove_dataset(key)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    root = write_folder(tmp_path_factory.mktemp("map"), 45)
    (root / "blue").rename(root / AWKWARD)
    return root


@pytest.fixture
def open_map(page, server, listed, pictures):
    def opened(folder=pictures, **view):
        visit(
            page, server.url("map", dataset=listed(folder), **{"query": QUERY, **METHODS, **view})
        )
        expect(page.locator(".pointer")).to_have_count(2)
        return page.locator(".pointer").all()

    return opened


def spot(pane, path):
    """Where a picture lies on the screen."""
    corner = pane.bounding_box()
    x, y = pane.evaluate("(pane, path) => pane.spotOf(path)", path)
    return corner["x"] + x, corner["y"] + y


def paths_in(folder):
    return sorted(file.relative_to(folder).as_posix() for file in folder.glob("*/*.png"))


def expect_results(page, folder, query):
    for side, name in enumerate(METHODS["methods"].split()):
        results = page.locator(".results").nth(side).get_by_role("button")
        expect(results.first).to_have_accessible_name(f"Query: {query}")
        for hit in cbir.Index(folder).search(query, name, top=10):
            expect(results.nth(hit.rank)).to_have_accessible_name(f"Rank {hit.rank}: {hit.path}")


@pytest.mark.parametrize("markers", ["thumbnails", "dots"])
def test_a_click_makes_a_picture_the_query(page, open_map, pictures, markers):
    _, right = open_map(markers=markers)
    expect_results(page, pictures, QUERY)
    page.mouse.move(*spot(right, "green/004.png"))
    # A thumbnail may cover that spot: the click goes to the picture that the preview names.
    pointed = page.locator(".tooltip .name").inner_text()
    assert pointed == "green/004.png" or (markers == "thumbnails" and pointed.startswith("green/"))
    view = changing_view(page, lambda: page.mouse.click(*spot(right, "green/004.png")))
    assert view["query"] == pointed
    expect_results(page, pictures, pointed)


def test_a_selection_on_one_map_shows_on_the_other(page, open_map, pictures):
    left, right = open_map(markers="dots")
    spots = {path: spot(left, path) for path in paths_in(pictures)}
    greens = [path for path in spots if path.startswith("green/")]
    xs, ys = zip(*(spots[path] for path in greens), strict=True)
    west, east, north, south = min(xs) - 6, max(xs) + 6, min(ys) - 6, max(ys) + 6
    inside = {path for path, (x, y) in spots.items() if west < x < east and north < y < south}
    page.mouse.move(west, north)
    page.mouse.down()
    for corner in ((east, north), (east, south), (west, south), (west, north)):
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    status = page.locator(".status")
    expect(status).to_contain_text(f"{len(inside)} pictures selected: green 15")
    marked = {QUERY, *(hit.path for hit in cbir.Index(pictures).search(QUERY, "color_layout", 10))}
    others = [path for path in spots if path not in inside | marked]
    assert all(right.evaluate(_OPACITY, path) > 200 for path in inside)
    assert sum(right.evaluate(_OPACITY, path) < 100 for path in others) > 0.8 * len(others) > 0

    changing_view(page, page.get_by_text("Thumbnails").click)
    expect(status).to_have_attribute("data-selected", str(len(inside)))
    right.click(position={"x": 3, "y": 3})
    expect(status).to_have_attribute("data-selected", "0")
    page.get_by_role("button", name=AWKWARD, exact=True).click()
    expect(status).to_contain_text(f"15 pictures selected: {AWKWARD} 15")
    assert page.locator("img[src=x]").count() == 0


def test_zoom_holds_the_point_under_the_mouse_and_a_drag_then_moves(page, open_map):
    left, _ = open_map()
    x, y = spot(left, QUERY)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -400)
    expect(left).not_to_have_attribute("data-zoom", "1.00")
    assert spot(left, QUERY) == pytest.approx((x, y), abs=4)
    page.mouse.down()
    page.mouse.move(x + 20, y + 10, steps=2)
    page.mouse.up()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert spot(left, QUERY) == pytest.approx((x + 20, y + 10), abs=4)
    page.get_by_role("button", name="Show the whole map").first.click()
    expect(left).to_have_attribute("data-zoom", "1.00")


def test_the_keyboard_reaches_a_picture(page, open_map):
    left, _ = open_map()
    for key in ("ArrowLeft", "ArrowUp"):
        left.press(key)
    pointed = page.locator(".tooltip .name").inner_text()
    assert changing_view(page, lambda: left.press("Enter"))["query"] == pointed != QUERY


def test_a_large_collection_shows_a_stated_sample_and_every_result(page, open_map, tmp_path):
    folder = write_folder(tmp_path / "large", 1200, (12, 8))
    open_map(folder)
    expect(page.locator(".note")).to_contain_text("A random sample of 1,000 of 1,200 pictures")
    expect_results(page, folder, QUERY)


def test_one_unlabelled_picture_and_a_changed_query(page, open_map, tmp_path):
    blotches(0).save(tmp_path / "only.png")
    open_map(tmp_path, query="only.png", change="hue:90", right="grade_sum")
    results = page.locator(".results").last.get_by_role("button")
    expect(results.first).to_have_accessible_name("Query: Your picture")
    expect(results.last).to_have_accessible_name("Rank 1: only.png")
