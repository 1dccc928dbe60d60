"""What must hold on every page, and beside other processes."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import cbir
from cbir.datasets import add_dataset
from cbir.folders import cache_folder
from tests.browser.driving import serving, visit
from tests.browser.results import changing_view, paths, press, row
from tests.pictures import CBIR, run_cbir, write_folder

MARKUP = "=1+1 ![x](lure) <img src=lure> \"'__init__ :red[a] &amp;"
QUERY = f"{MARKUP}/{MARKUP}.png"
PAGES = [
    ("compare", {}),
    ("compare", {"ask": "region"}),
    ("inspect", {}),
    ("inspect", {"view": "why", "match": QUERY, "query": "blue/002.png", "inspect": "best"}),
    ("feedback", {}),
    ("evaluate", {"section": "classes"}),
    ("evaluate", {"section": "queries"}),
    ("map", {}),
    ("datasets", {}),
]


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    """A server whose dataset, a class and a file are all named in Markdown and HTML."""
    root = write_folder(tmp_path_factory.mktemp("names") / MARKUP)
    (root / "red").rename(root / MARKUP)
    (root / MARKUP / "000.png").rename(root / QUERY)
    cbir.Index(root).build([*cbir.SEVEN, "best"])
    with serving(root) as running:
        yield running


@pytest.mark.parametrize(("name", "view"), PAGES)
def test_names_are_shown_literally_and_fetch_nothing(page, marked_up, name, view):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, marked_up.url(name, **{"query": QUERY, **view}))
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value(MARKUP)
    # Markdown is escaped with invisible word joiners.
    literal = re.compile("\u2060?".join(map(re.escape, MARKUP)))
    shown = page.get_by_text(literal).or_(page.get_by_title(literal))
    expect(shown.first).to_be_attached()
    expect(page.locator("img[src=lure]")).to_have_count(0)
    assert not [url for url in requests if url.endswith("/lure")]


def test_the_dashboard_and_two_index_runs_share_one_cache(page, tmp_path, fresh_folders):
    root = write_folder(tmp_path / "shared", 400)
    with serving(root) as server:
        runs = [subprocess.Popen([*CBIR, "index", root], stdout=subprocess.DEVNULL) for _ in "ab"]
        visit(page, server.url(query="red/000.png", best="off"))
        expect(page.locator(".grid .tile")).to_have_count(70)
        assert [run.wait(600) for run in runs] == [0, 0]
        shown = [paths(row(page, cbir.method(name).label)) for name in cbir.SEVEN]
        page.goto("about:blank")
    assert "(0 decoded now" in run_cbir("index", root).stdout
    clean = cbir.Index(root)
    clean.clear_cache()
    assert shown == [[h.path for h in clean.search("red/000.png", m, 10)] for m in cbir.SEVEN]


def test_the_dataset_list_and_marks_outlive_the_cache(page, folder):
    key = add_dataset(folder).key
    with serving() as server:
        visit(page, server.url("feedback", dataset=key, query="red/000.png", learner="winner"))
        view = changing_view(page, lambda: press(page, "Mark as the paper’s user"))
        refined = paths(page.locator(".now"))
        page.goto("about:blank")
    for harm in (
        lambda cache: (cache / "features/cache.db").write_bytes(b"?" * 9999),
        shutil.rmtree,
    ):
        for journal in cache_folder().glob("features/cache.db-*"):
            journal.unlink()
        harm(cache_folder())
        with serving() as server:
            visit(page, server.url("feedback", **view))
            expect(page.get_by_role("combobox", name="Dataset")).to_have_value("pictures")
            expect(page.get_by_text("After round 1")).to_be_visible()
            assert paths(page.locator(".now")) == refined
            page.goto("about:blank")
