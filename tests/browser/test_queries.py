"""Each kind of query, made with the mouse."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import cbir
from cbir.alterations import alter
from cbir.folders import data_folder
from cbir.queries import cut_region, palette_picture
from tests.browser.driving import view_of, visit, wait_until_idle

QUERY = "balloon/balloon-01.jpg"
METHODS = {"primitives": "Primitives", "color_layout": "Colour layout"}
VIEW = {"dataset": "teaching", "query": QUERY, "methods": " ".join(METHODS), "best": "off"}
FILE = """([name, content]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
    return transfer;
}"""


@pytest.fixture(scope="module")
def index(private_folders):
    return cbir.Index("teaching")


@pytest.fixture
def original(index):
    return cbir.load_image(index.dataset.root / QUERY)


@pytest.fixture
def compare(page, server):
    visit(page, server.url(**VIEW))
    return page


def open_tool(page, name):
    page.locator(".st-key-ask").get_by_text(name).click()
    settle(page, ask=name.lower())


def settle(page, **wanted):
    """Wait for the address to hold these values; each is a regular expression."""
    for name, pattern in wanted.items():
        page.wait_for_function(
            "([name, pattern]) => new RegExp(`^${pattern}$`)"
            ".test(new URLSearchParams(location.search).get(name) ?? '')",
            arg=[name, pattern],
        )
    wait_until_idle(page)


def drag(page, target, start, end):
    box = target.bounding_box()
    first, last = (
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)
    )
    page.mouse.move(*first)
    page.mouse.down()
    page.mouse.move(*last, steps=6)
    page.mouse.up()


def assert_results_of(page, index, pixels):
    for spec, title in METHODS.items():
        tiles = page.get_by_role("group", name=title).locator(".tile")
        for rank, hit in enumerate(index.search(pixels, spec, top=10)):
            expect(tiles.nth(rank)).to_have_attribute("data-path", hit.path)


def kept_picture(page):
    return cbir.load_image(data_folder() / "views" / f"{view_of(page)['picture']}.png")


def png_of(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def test_a_dropped_picture(compare, index, original):
    pixels = original[::-1]
    transfer = compare.evaluate_handle(FILE, ["upside down.png", png_of(pixels)])
    for kind in ("dragover", "drop"):
        compare.dispatch_event(".st-key-main", kind, {"dataTransfer": transfer})
    settle(compare, picture=".+")
    assert_results_of(compare, index, pixels)


def test_a_pasted_picture(compare, index, original):
    pixels = original[..., ::-1]
    compare.context.grant_permissions(["clipboard-read", "clipboard-write"])
    compare.evaluate(
        """async (content) => {
            const png = await (await fetch(`data:image/png;base64,${content}`)).blob();
            await navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
        }""",
        png_of(pixels),
    )
    compare.keyboard.press("ControlOrMeta+v")
    settle(compare, picture=".+")
    assert_results_of(compare, index, pixels)


def test_a_dropped_file_that_is_no_picture_gets_a_message(compare):
    transfer = compare.evaluate_handle(FILE, ["*notes*.txt", base64.b64encode(b"words").decode()])
    compare.dispatch_event(".st-key-main", "drop", {"dataTransfer": transfer})
    expect(compare.get_by_text("Cannot read *notes*.txt")).to_be_visible()
    assert view_of(compare)["query"] == QUERY


def test_a_dragged_region(compare, index, original):
    open_tool(compare, "Region")
    picture = compare.get_by_role("application", name="Region")
    drag(compare, picture, (0.1, 0.2), (0.6, 0.7))
    settle(compare, region="10,20,60,70")
    assert_results_of(compare, index, original[60:210, 40:240])
    drag(compare, picture, (0.3, 0.4), (0.5, 0.3))
    settle(compare, region="30,10,80,60")
    picture.press("ArrowDown")
    settle(compare, region="30,15,80,65")
    compare.reload()
    assert_results_of(compare, index, original[45:195, 120:320])
    compare.get_by_role("button", name="Whole picture").click()
    settle(compare, region="")
    assert_results_of(compare, index, QUERY)


def test_a_painted_sketch(compare, index):
    open_tool(compare, "Sketch")
    blank_key, blank = view_of(compare)["picture"], kept_picture(compare)
    compare.get_by_role("button", name="Yellow").click()
    drag(compare, compare.locator("canvas[data-ready]"), (0.2, 0.25), (0.8, 0.25))
    settle(compare, picture=f"(?!{blank_key}).+")
    painted = kept_picture(compare)
    assert painted[60, 160].tolist() == pytest.approx([0xF4, 0xD1, 0x3D], abs=2)
    assert np.array_equal(painted[120:], blank[120:])
    assert_results_of(compare, index, painted)
    compare.get_by_role("button", name="Undo").click()
    settle(compare, picture=blank_key)


def test_an_upload_leaves_the_sketch_alone_until_both_are_forgotten(compare, original):
    open_tool(compare, "Sketch")
    sketch = view_of(compare)["picture"]
    transfer = compare.evaluate_handle(FILE, ["own.png", png_of(original[::-1])])
    compare.dispatch_event(".st-key-main", "drop", {"dataTransfer": transfer})
    settle(compare, picture=f"(?!{sketch}).+", ask="")
    expect(compare.locator("canvas[data-ready]")).to_have_count(0)
    open_tool(compare, "Sketch")
    assert view_of(compare)["picture"] == sketch

    compare.get_by_role("link", name="Datasets").click()
    compare.get_by_role("button", name="Forget uploads, sketches and marks").click()
    wait_until_idle(compare)
    assert len(list((data_folder() / "views").iterdir())) >= 2
    compare.get_by_role("button", name="Forget them").click()
    settle(compare, picture="")
    assert not list((data_folder() / "views").iterdir())
    compare.get_by_role("link", name="Compare").click()
    open_tool(compare, "Sketch")
    settle(compare, picture=sketch)
    expect(compare.locator("canvas[data-ready]")).to_be_visible()


def test_a_palette(compare, index):
    open_tool(compare, "Palette")
    compare.get_by_role("button", name="Remove colour 3").click()
    for number, color in ((1, "#2040c0"), (2, "#f0e020")):
        compare.get_by_label(f"colour {number}", exact=True).fill(color)
        drag(compare, compare.get_by_label(f"Share of colour {number}"), (0.5, 0.5), (1.1, 0.5))
    settle(compare, palette="2040c0:100,f0e020:100")
    halves = np.array([[[0x20, 0x40, 0xC0]], [[0xF0, 0xE0, 0x20]]], np.uint8)
    assert_results_of(compare, index, halves.repeat(120, axis=0).repeat(320, axis=1))
    add = compare.get_by_role("button", name="Add a colour")
    for _ in range(3):
        add.click()
    expect(add).to_be_disabled()
    settle(compare, palette="[^,]+(,[^,]+){4}")


def test_live_changes_show_what_each_method_keeps(compare, index, original):
    open_tool(compare, "Change")
    drag(compare, compare.get_by_role("slider", name="Rotate"), (0.5, 0.5), (1.1, 0.5))
    compare.get_by_role("checkbox", name="Mirror").check()
    settle(compare, change="rotate:180,mirror:1")
    assert_results_of(compare, index, original[::-1])
    for spec, title in METHODS.items():
        before = {hit.path for hit in index.search(QUERY, spec, top=10)}
        after = [hit.path for hit in index.search(original[::-1], spec, 11) if hit.path != QUERY]
        kept = len(before & set(after[:10]))
        expect(compare.get_by_role("group", name=title)).to_contain_text(f"keeps {kept} of 10")
    drag(compare, compare.get_by_role("slider", name="Shuffle"), (0.1, 0.5), (1.1, 0.5))
    settle(compare, change=".*shuffle:16")
    assert_results_of(compare, index, alter(original[::-1], "shuffle:16"))
    compare.get_by_role("button", name="Undo all changes").click()
    settle(compare, change="")


@pytest.mark.parametrize(
    "asked",
    [{"query": QUERY, "region": "10,20,60,70"}, {"palette": "2040c0:60,f0e020:40"}],
    ids=["region", "palette"],
)
def test_inspect_and_feedback_accept_them(page, server, index, original, asked):
    is_region = "region" in asked
    pixels = (
        cut_region(original, asked["region"]) if is_region else palette_picture(asked["palette"])
    )
    first = index.search(pixels, "color_layout")[0]
    why = {"inspect": "color_layout", "view": "why", "match": first.path}
    visit(page, server.url("inspect", dataset="teaching", **asked, **why))
    expect(page.get_by_text(re.compile(r"rank 1 of", re.IGNORECASE)).first).to_be_visible()
    visit(page, server.url("feedback", dataset="teaching", learner="proportional", **asked))
    expect(page.locator(".st-key-main .tile").first).to_have_attribute(
        "data-path", index.search(pixels, "grade_sum")[0].path
    )
