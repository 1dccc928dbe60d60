"""Stale links, awkward names, changing files and plugins: the page always makes sense."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from cbir.datasets import add_dataset, remove_dataset
from tests.browser.driving import serving, visit, wait_until_idle
from tests.browser.results import changing_view, expect_query, paths, press, row, rows
from tests.pictures import blotches, write_folder

PLUGIN = """
import cbir

class Mean(cbir.Method):
    name = "mean"
    channel: int = cbir.param(0, "Which channel", low=0, high=2)

    def extract(self, pixels):
        return [pixels[..., self.channel].mean()]

class Broken(cbir.Method):
    name = "broken"

    def extract(self, pixels):
        raise ValueError("no luck")
"""
ONE = {"methods": "color_moments", "best": "off"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("frame")
    write_folder(home / "given", 24)
    (home / "plugin.py").write_text(PLUGIN)
    return home


@pytest.fixture(scope="module")
def own_server(home):
    no_model = {"HF_HOME": home / "hub", "HF_HUB_CACHE": home / "hub", "HF_HUB_OFFLINE": 1}
    with serving(home / "given", "--plugin", home / "plugin.py", **no_model) as running:
        yield running


@pytest.fixture
def added(tmp_path):
    """A folder on the dataset list, and its key."""
    folder = write_folder(tmp_path / "added")
    key = add_dataset(folder).key
    yield folder, key
    remove_dataset(key)


@pytest.mark.parametrize("name", ["compare", "feedback"])
def test_a_mangled_link_opens_a_sensible_page(page, own_server, name):
    nonsense = ("dataset", "query", "palette", "region", "change", "methods", "top", "best")
    nonsense += ("list", "marks", "learner", "ask")
    visit(page, own_server.url(name, **dict.fromkeys(nonsense, "![x](http://example.invalid) :=,")))
    expect(page.locator(".grid, .now").locator(".tile").first).to_be_visible()
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("given")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_link_cannot_name_a_path(page, own_server, home):
    private = write_folder(home / "private", 5)
    for view in (
        {"dataset": private},
        {"dataset": "../private"},
        {"query": private / "red/000.png"},
        {"query": "../private/red/000.png"},
        {"picture": private / "red/000"},
    ):
        visit(page, own_server.url(**view, **ONE))
        expect(page.get_by_test_id("stToast")).to_have_count(1)
        expect(page.locator(".cbir-query span")).to_contain_text("a class of 8")
        assert len(paths(row(page, "Colour moments"))) == 10


def test_names_stay_text(page, own_server, added):
    folder, key = added
    label = "<img src=x onerror=alert(1)> ![x](y) __init__ :red[a]"
    (folder / "red").rename(folder / label)
    blotches(99).save(os.fsdecode(os.fsencode(folder / label) + b"/caf\xe9 &+#.png"))
    visit(page, own_server.url(dataset=key, query=f"{label}/000.png", top=20, **ONE))
    expect(page.locator(".cbir-query span")).to_have_text(f"{label}, a class of 5")
    page.locator(".grid").get_by_role("button", name="caf").click()
    expect_query(page, label + r"/caf\xe9 &+#.png")
    visit(page, page.url)
    expect_query(page, label + r"/caf\xe9 &+#.png")

    gone = (
        "![x](y) __init__ :red[a] :smile: $x$ www.a.org a@b.org http://c.org -> -- :material/add:"
    )
    visit(page, own_server.url(dataset=key, query=gone, **ONE))
    notice = page.get_by_test_id("stToast").get_by_test_id("stMarkdownContainer")
    assert gone in notice.text_content().replace("\u2060", "")
    expect(notice.locator("a, img, strong")).to_have_count(0)


def test_files_change_and_vanish_while_the_page_is_open(page, own_server, added):
    folder, key = added
    visit(page, own_server.url(dataset=key, query="red/000.png", **ONE))
    results = row(page, "Colour moments")
    gone = paths(results)[0]
    (folder / gone).unlink()
    results.locator(".tile").first.click()
    expect(page.get_by_test_id("stToast")).to_contain_text("is not in added")
    wait_until_idle(page)
    assert gone not in paths(results)

    query, twin = paths(results)[0], paths(results)[-1]
    shutil.copy(folder / query, folder / twin)
    results.locator(".tile").first.click()
    expect_query(page, query)
    assert paths(results)[0] == twin

    shutil.rmtree(folder)
    press(page, "Random")
    expect(page.get_by_test_id("stAlert")).to_contain_text("is no longer there")
    page.get_by_role("combobox", name="Dataset").click()
    page.get_by_role("option", name="given").click()
    expect(results.locator(".tile")).to_have_count(10)


def test_a_single_picture_is_a_collection_too(page, own_server, added):
    folder, key = added
    for file in list(folder.glob("*/*.png"))[1:]:
        file.unlink()
    for name in ("compare", "feedback"):
        visit(page, own_server.url(name, dataset=key))
        expect(page.get_by_test_id("stAlert")).to_contain_text("only one picture")


def test_a_plugin_from_file_to_grid(page, own_server, home):
    def by_mean(channel):
        means = {
            file.relative_to(home / "given").as_posix(): sum(
                blotches(int(file.stem)).getchannel(channel).tobytes()
            )
            for file in (home / "given").glob("*/*.png")
        }
        return sorted(means, key=lambda path: abs(means[path] - means["red/000.png"]))[1:11]

    visit(page, own_server.url(query="red/000.png", methods="broken mean", best="off"))
    expect(row(page, "Broken")).to_contain_text("ValueError: no luck")
    assert rows(page)["Mean"] == by_mean(0)
    row(page, "Mean").locator(".head").click()
    changing_view(page, lambda: page.get_by_role("slider", name="Channel").press("ArrowRight"))
    assert rows(page)["Mean (channel 1)"] == by_mean(1)

    (home / "plugin.py").write_text(PLUGIN.replace("self.channel]", "self.channel + 1]"))
    visit(page, page.url)
    assert rows(page)["Mean (channel 1)"] == by_mean(2)

    page.get_by_role("link", name="Feedback").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Broken is left out")
    expect(page.get_by_role("slider", name="Weight of Mean (channel 1)")).to_be_visible()

    (home / "plugin.py").write_text("class (")
    visit(page, own_server.url(**ONE))
    expect(page.get_by_test_id("stAlert")).to_contain_text("was not loaded")
    assert len(rows(page)["Colour moments"]) == 10
    (home / "plugin.py").write_text(PLUGIN)


def test_a_model_is_downloaded_only_when_asked(page, own_server):
    pytest.importorskip("huggingface_hub")
    visit(page, own_server.url(methods="dinov2 color_moments", best="off"))
    message = row(page, "DINOv2").locator(".message span")
    before = message.inner_text()
    assert len(rows(page)["Colour moments"]) == 10
    press(page, "Download the model")
    # This server is offline, so the attempt fails, says why, and can be repeated.
    expect(message).not_to_have_text(before)
    expect(row(page, "DINOv2").get_by_role("button", name="Download the model")).to_be_visible()
    expect(message).not_to_have_text(before)


def test_a_first_launch_shows_its_progress(page, tmp_path):
    with serving(CBIR_CACHE_DIR=tmp_path) as fresh:
        page.goto(fresh.url(best="off"))
        expect(page.locator(".cbir-progress").filter(has_text="Indexing")).to_be_visible()
        expect(page.locator(".grid .tile")).to_have_count(70, timeout=180_000)
        expect(page.locator(".cbir-progress")).to_have_count(0)
        page.goto("about:blank")


def test_a_folder_named_like_a_built_in_collection_stays_open(page, tmp_path):
    folder = write_folder(tmp_path / "photos")
    (folder / "red").rename(folder / "All classes")
    with serving(folder) as server:
        visit(page, server.url(**ONE))
        changing_view(page, row(page, "Colour moments").locator(".tile").first.click)
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("photos (2)")
        expect(page.locator(".cbir-query span")).to_contain_text("a class of 4")
        press(page, "Browse")
        gallery = page.locator(".st-key-gallery .tile")
        expect(gallery).to_have_count(12)
        page.get_by_role("combobox", name="Class").click()
        page.get_by_role("option", name="All classes (2)").click()
        expect(gallery).to_have_count(4)
