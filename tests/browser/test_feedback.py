import contextlib
import json

import psutil
import pytest
from playwright.sync_api import expect

import cbir
from cbir.feedback.learners import learner
from cbir.feedback.marks import Marks, papers_marks
from tests.browser.driving import view_of, visit, wait_until_idle, watched_page
from tests.browser.results import changing_view, expect_query, paths, press, rows

BEACH = "beach/110.jpg"


@pytest.fixture(scope="module")
def collection(corel900):
    return cbir.Index(corel900).build(learner("learned").needs)


def expected(collection, name, query, relevant=(), irrelevant=()):
    """The library's list and weights, as the page writes them."""
    marks = Marks.of(*([collection.numbers[path] for path in p] for p in (relevant, irrelevant)))
    refinement = learner(name).refine(collection.query(query), marks)
    found = [collection.paths[image] for image in refinement.ranking.top(20)]
    return found, [f"{int(100 * weight + 0.5)}%" for weight in refinement.weights.values()]


def shown(page):
    return paths(page.locator(".now")), page.locator(".share b").all_inner_texts()


def expect_round(page, number):
    title = f"After round {number}" if number else "Before any feedback"
    expect(page.get_by_text(title)).to_be_visible()
    wait_until_idle(page)


def refine(page, number):
    page.locator(".refine").click()
    expect_round(page, number)


def test_mark_refine_reload_and_undo(page, corel_server, collection):
    visit(page, corel_server.url("feedback", query=BEACH))
    start = shown(page)
    assert start == expected(collection, "learned", BEACH)
    tiles = page.locator(".now .tile")
    for place in (12, 15, 19):
        tiles.nth(place).click()
    tiles.nth(0).press("-")
    suggested = paths(page.locator(".suggested"))[0]
    page.locator(".suggested .tile").first.click()
    relevant, irrelevant = [*(start[0][place] for place in (12, 15, 19)), suggested], start[0][:1]
    expect(page.locator(".refine")).to_have_text("Refine with 5 new marks")
    wait_until_idle(page)
    visit(page, page.url)
    expect(page.locator(".refine")).to_have_text("Refine with 5 new marks")

    refine(page, 1)
    after = shown(page)
    assert after == expected(collection, "learned", BEACH, relevant, irrelevant)
    assert after[0] != start[0] and after[1] != start[1]
    assert paths(page.locator(".before")) == start[0]
    visit(page, page.url)
    assert shown(page) == after

    changing_view(page, page.get_by_text("Winner takes all").click)
    assert shown(page) == expected(collection, "winner", BEACH, relevant)
    changing_view(page, page.get_by_text("Side by side").click)
    compared = rows(page)
    for name in ("learned", "proportional", "winner"):
        wanted = expected(collection, name, BEACH, relevant, irrelevant)[0]
        assert compared[learner(name).title] == wanted

    changing_view(page, page.get_by_text("Learned", exact=True).first.click)
    press(page, "Undo")
    expect_round(page, 0)
    assert shown(page) == start
    assert "marks" not in view_of(page)


def test_the_papers_user_grades_and_weights_by_hand(page, corel_server, collection):
    visit(page, corel_server.url("feedback", query=BEACH, learner="proportional"))
    press(page, "Mark as the paper’s user")
    expect_round(page, 1)
    query = collection.query(BEACH)
    marks = papers_marks(collection, query.ranking(cbir.method("grade_sum")), "beach")
    relevant = [collection.paths[image] for image in marks.relevant]
    assert shown(page) == expected(collection, "proportional", BEACH, relevant)
    ranks = [query.ranking(cbir.method(name)).ranks[list(marks.relevant)] for name in cbir.SEVEN]
    sums = [str((101 - rank).clip(0).sum()) for rank in ranks]
    expect(page.locator(".sums > b")).to_have_text(sums)

    changing_view(page, page.get_by_text("Hide marked").click)
    assert not set(shown(page)[0]) & set(relevant)
    changing_view(page, page.get_by_text("Hide marked").click)

    page.get_by_role("slider", name="Weight of Correlogram").press("End")
    expect_round(page, 2)
    alone = query.ranking(cbir.method("correlogram")).top(20)
    assert shown(page) == (
        [collection.paths[image] for image in alone],
        ["0%", "0%", "100%", "0%", "0%", "0%", "0%"],
    )


def test_marks_go_to_a_file_and_come_back(page, corel_server):
    visit(page, corel_server.url("feedback", query=BEACH, learner="winner"))
    press(page, "Mark as the paper’s user")
    expect_round(page, 1)
    saved = shown(page)
    page.get_by_role("button", name="Save or load").click()
    with page.expect_download() as download:
        press(page, "Save the marks to a file")
    file = download.value.path()
    assert json.loads(file.read_text())["query"] == BEACH

    visit(page, corel_server.url("feedback", query="buses/300.jpg", learner="winner"))
    page.get_by_role("button", name="Save or load").click()
    chooser = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    chooser.set_input_files({"name": "x.json", "mimeType": "application/json", "buffer": b"[1]"})
    expect(page.get_by_text("This is not a file of marks")).to_be_visible()
    chooser.set_input_files(file)
    expect_query(page, BEACH)
    expect_round(page, 1)
    assert shown(page) == saved


def test_ten_tabs_at_once_each_get_their_own_results(browser, corel_server, collection):
    queries = [collection.paths[image] for image in range(10)]
    server = psutil.Process(corel_server.pid)
    with watched_page(browser) as first, contextlib.ExitStack() as stack:
        visit(first, corel_server.url("feedback"))
        memory = server.memory_info().rss
        tabs = [stack.enter_context(first.context.new_page()) for _ in queries]
        for tab, query in zip(tabs, queries, strict=True):
            tab.goto(corel_server.url("feedback", query=query), wait_until="commit")
        for tab in tabs:
            tab.locator(".now .tile").last.wait_for()
        marked = [paths(tab.locator(".now"))[-1] for tab in tabs]
        for selector in (".now .tile", ".refine"):
            for tab in tabs:
                tab.locator(selector).last.dispatch_event("click")
        for tab, query, path in zip(tabs, queries, marked, strict=True):
            expect_round(tab, 1)
            assert shown(tab) == expected(collection, "learned", query, [path])
        assert server.memory_info().rss - memory < 200 << 20


def test_side_by_side_marks_and_any_result_says_why(page, server):
    query = "balloon/balloon-01.jpg"
    view = {"dataset": "teaching", "query": query, "methods": "color_moments color_layout"}
    visit(page, server.url("feedback", learner="all", **view))
    expect(page.get_by_text("Click a picture to mark it relevant")).to_be_visible()
    first = page.locator(".grid").get_by_role("group").first.locator(".tile")
    for place in (3, 5, 3):
        assert changing_view(page, first.nth(place).click)["query"] == query
    expect(first.nth(5)).to_have_attribute("data-mark", "relevant")
    expect(first.locator(".sign")).to_have_count(1)

    changing_view(page, page.get_by_text("Learned", exact=True).first.click)
    wrong = page.locator('.now .tile[data-mark=""]').first.get_attribute("data-path")
    changing_view(page, lambda: page.locator(f'.now [data-path="{wrong}"]').press("-"))
    refine(page, 1)
    assert wrong not in paths(page.locator(".now"))
    evidence = page.locator(f'.evidence [data-path="{wrong}"]')
    for mark in ("", "irrelevant", ""):
        changing_view(page, evidence.click)
        expect(evidence).to_have_attribute("data-mark", mark)
    refine(page, 2)
    expect(evidence).to_have_count(0)

    result, marks = page.locator(".now .tile").nth(2), view_of(page)["marks"]
    match = result.get_attribute("data-path")
    result.hover()
    result.get_by_text("Why?").click()
    page.wait_for_url("**/inspect?*")
    wait_until_idle(page)
    assert view_of(page).items() >= {"match": match, "view": "why", "marks": marks}.items()
