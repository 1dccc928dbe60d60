import shlex

import numpy as np
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

import cbir
from cbir.datasets import builtin
from cbir.methods.registry import method_rgb
from tests.browser.driving import serving, view_of, visit, wait_until_idle, watched_page
from tests.browser.results import changing_view, expect_query, paths, press, row, rows

BUS = "buses/300.jpg"


@pytest.fixture(scope="module")
def index(corel900):
    return cbir.Index(corel900)


def searched(index, query, methods=cbir.SEVEN, top=10):
    """What the library returns, in the form of ``rows``."""
    return {
        cbir.method(spec).label: [hit.path for hit in index.search(query, spec, top)]
        for spec in methods
    }


def test_choose_a_query_see_seven_full_rows_and_reload(page, corel_server, index):
    visit(page, corel_server.url(best="off"))
    press(page, "Browse")
    page.get_by_role("combobox", name="Class").click()
    page.get_by_role("option", name="buses").click()
    gallery = page.locator(".st-key-gallery")
    gallery.locator(f'[data-path="{BUS}"]').wait_for()
    page.get_by_role("dialog").get_by_role("button", name="Next page").click()
    gallery.locator('[data-path="buses/345.jpg"]').click()
    expect_query(page, "buses/345.jpg")
    expected = searched(index, "buses/345.jpg")
    assert rows(page) == expected
    loaded = page.locator(".grid img").evaluate_all("all => all.map(one => one.naturalWidth > 0)")
    assert loaded == [True] * 70
    for label, found in expected.items():
        right = sum(path.startswith("buses/") for path in found)
        expect(row(page, label).locator(".precision")).to_have_text(f"{right} of 10")
        expect(row(page, label).locator(".tile.right")).to_have_count(right)

    chosen = expected["Correlogram"][3]
    row(page, "Correlogram").locator(".tile").nth(3).click()
    expect_query(page, chosen)
    visit(page, page.url)
    assert rows(page) == searched(index, chosen)
    page.go_back()
    expect_query(page, "buses/345.jpg")

    sockets = psutil.Process(corel_server.pid).net_connections()
    assert {connection.laddr.ip for connection in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize("size", [(1440, 900), (1280, 720)])
def test_it_opens_on_an_example_and_every_row_is_in_view(browser, server, size):
    with watched_page(browser, *size) as page:
        visit(page, server.url())
        examples = builtin.examples(builtin.DEFAULT_COLLECTION)
        expect_query(page, examples[0].path)
        expect(row(page, "Best").locator(".tile")).to_have_count(10, timeout=180_000)
        expect(row(page, "Best").locator(".tile").last).to_be_in_viewport(ratio=1)
        lefts = page.locator(".grid .tile").evaluate_all(
            "tiles => tiles.map(tile => tile.getBoundingClientRect().left)"
        )
        assert lefts == lefts[:10] * 8
        page.locator(".st-key-examples .tile").nth(1).click()
        expect_query(page, examples[1].path)


def test_hover_larger_view_and_why(page, corel_server, index):
    visit(page, corel_server.url(query=BUS, best="off"))
    whole = searched(index, BUS, top=899)
    match = whole["Primitives"][0]
    row(page, "Primitives").locator(".tile").first.hover()
    for label, found in whole.items():
        rank = found.index(match) + 1
        expect(row(page, label).locator(".standing b")).to_have_text(f"#{rank}")
        expect(row(page, label).locator(".lit")).to_have_count(int(rank <= 10))

    press(page, "Larger view")
    expect(page.locator(".viewer .match")).to_have_js_property("naturalWidth", 384)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".viewer")).to_have_attribute("aria-label", whole["Primitives"][1])
    page.keyboard.press("Escape")
    expect(page.locator(".viewer")).to_be_hidden()
    wait_until_idle(page)

    row(page, "Correlogram").locator(".tile").first.hover()
    press(page, "Why this match")
    page.wait_for_url("**/inspect?**")
    wanted = {"inspect": "correlogram", "match": whole["Correlogram"][0], "query": BUS}
    assert view_of(page).items() >= wanted.items()


def test_the_keyboard_reaches_any_result(page, corel_server):
    visit(page, corel_server.url(query=BUS, best="off"))
    wanted = paths(row(page, "Colour moments"))[2]
    page.locator('.grid .tile[tabindex="0"]').focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect_query(page, wanted)


def test_methods_parameters_and_count_follow_the_user(page, corel_server, index):
    visit(page, corel_server.url(query=BUS, methods="color_layout primitives", best="off"))
    changing_view(page, page.get_by_text("Histogram baseline").click)
    page.get_by_role("combobox", name="Results").click()
    changing_view(page, page.get_by_role("option", name="20 results").click)
    row(page, "Colour layout").locator(".head").click()
    changing_view(page, lambda: press(page, "Duplicate"))
    view = changing_view(page, lambda: page.get_by_role("slider", name="Luma").press("ArrowLeft"))
    specs = view["methods"].split()
    luma = cbir.method("color_layout").luma - 1
    assert specs == ["color_layout", f"color_layout:luma={luma}", "primitives", "color_histogram"]
    assert rows(page) == searched(index, BUS, specs, 20)

    page.get_by_role("button", name="Methods · 4").click()
    menu = page.get_by_test_id("stPopoverBody")
    view = changing_view(page, menu.get_by_text("Primitives", exact=True).click)
    assert "primitives" not in view["methods"]
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Datasets").click()
    page.wait_for_url("**/datasets?**")
    assert view_of(page) == view


def test_an_upload_is_the_query_even_after_a_reload(page, corel_server, corel900, index):
    visit(page, corel_server.url(query=BUS, best="off"))
    press(page, "Upload")
    chooser = page.get_by_role("dialog").locator("input[type=file]")
    chooser.set_input_files({"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"no"})
    expect(page.get_by_text("Cannot read")).to_be_visible()
    chooser.set_input_files(corel900 / "horses/700.jpg")
    expect_query(page, "Your picture")
    visit(page, page.url)
    assert rows(page) == searched(index, cbir.load_image(corel900 / "horses/700.jpg"))
    expect(page.locator(".verdict")).to_have_count(0)


def test_the_png_holds_each_methods_row(page, corel_server, index):
    visit(page, corel_server.url(query=BUS, best="off", top=5))
    with page.expect_download() as download:
        press(page, "Save as PNG")
    poster = np.asarray(Image.open(download.value.path()).convert("RGB"))
    collection = index.build()
    for name in cbir.SEVEN:
        stripe_rows, stripe_columns = np.nonzero((poster[:, 440:447] == method_rgb(name)).all(-1))
        assert len(set(stripe_columns)) == 7
        first = poster[stripe_rows.min() : stripe_rows.max(), 690:866]
        middle = first[33:99, 66:110].mean(axis=(0, 1))
        pixels = collection.pixels(collection.numbers[index.search(BUS, name, 1)[0].path])
        height, width = pixels.shape[:2]
        scale = min(176 / width, 132 / height)
        dy, dx = int(33 / scale), int(22 / scale)
        original = pixels[height // 2 - dy : height // 2 + dy, width // 2 - dx : width // 2 + dx]
        assert np.abs(middle - original.mean(axis=(0, 1))).max() < 6


def test_the_handed_out_command_opens_the_same_view(page, corel_server, corel900, monkeypatch):
    view = {"methods": "correlogram color_layout:luma=3", "top": 5, "change": "hue:40"}
    visit(page, corel_server.url(query=BUS, best="off", **view))
    page.get_by_role("button", name="Hand out").click()
    program, *arguments = shlex.split(page.get_by_test_id("stCode").locator("code").inner_text())
    assert program == "cbir"
    shown = rows(page)
    monkeypatch.chdir(corel900.parent)
    with serving(*arguments) as students:
        visit(page, students.address)
        assert rows(page) == shown
        assert [len(found) for found in shown.values()] == [5, 5]
        page.goto("about:blank")
