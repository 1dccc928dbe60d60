import pytest
from playwright.sync_api import expect

import cbir
from cbir_dashboard.lessons import LESSONS
from tests.browser.driving import view_of, visit, wait_until_idle, watched_page

HAS_SETTINGS = "wanted => new URLSearchParams(location.search).get('try') === wanted"


@pytest.fixture
def projector(browser):
    with watched_page(browser, 1280, 720) as tab:
        yield tab


def finding(page):
    return page.locator(".st-key-finding")


def results(page, label):
    """The pictures of a row, by the hash of their thumbnails."""
    row = page.get_by_role("group", name=label, exact=True)
    expect(row.locator(".tile img").first).to_be_visible()
    return [
        hash(uri) for uri in row.locator(".tile img").evaluate_all("all => all.map(i => i.src)")
    ]


def move(page, lesson, position):
    """Set a control to another option, as a user would, and return that option."""
    control = lesson.controls[position]
    widget = page.locator(f".st-key-try-{lesson.name}-{position}")
    options = list(control.options)
    at = options.index(control.default)
    if not control.slider:
        widget.get_by_text(control.options[options[at - 1]], exact=True).click()
        return options[at - 1]
    step = 1 if at < len(options) - 1 else -1
    widget.get_by_role("slider").press("ArrowRight" if step > 0 else "ArrowLeft")
    return options[at + step]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_fits_answers_its_controls_and_survives_a_reload(server, projector, lesson):
    page = projector
    visit(page, server.url("learn"))
    page.locator(".st-key-lesson").get_by_text(lesson.title).click()
    expect(page.get_by_role("heading", name=lesson.question)).to_be_visible()
    wait_until_idle(page)
    settings, before = lesson.settings(), finding(page).inner_text()
    for position in range(len(settings)):
        settings[position] = move(page, lesson, position)
        page.wait_for_function(HAS_SETTINGS, arg=" ".join(settings))
        wait_until_idle(page)
    expect(finding(page)).not_to_have_text(before)
    shown = finding(page).inner_text()
    visit(page, page.url)
    expect(finding(page)).to_have_text(shown)
    expect(page.locator(".card canvas").first).to_be_visible()
    expect(page.get_by_test_id("stAlert").or_(page.locator(".undrawn"))).to_have_count(0)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 720


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_its_case_in_inspect(server, page, name):
    visit(page, server.url("learn", lesson=name))
    page.get_by_role("link", name="Open in Inspect").click()
    page.locator('.cbir-brand[data-page="inspect"]').wait_for()
    wait_until_idle(page)
    view = view_of(page)
    assert view["dataset"] == LESSONS[name].dataset and view["inspect"] in LESSONS[name].methods
    expect(page.locator(f'.panels[data-spec="{view["inspect"]}"] canvas').first).to_be_visible()
    expect(page.get_by_test_id("stAlert").or_(page.get_by_test_id("stToast"))).to_have_count(0)


@pytest.mark.parametrize(("name", "row"), [("structure", "Correlogram"), ("curve", "Primitives")])
def test_compare_shows_the_lessons_results_and_learn_keeps_its_place(server, page, name, row):
    visit(
        page,
        server.url(
            "learn", lesson=name, dataset="photos", change="hue:90", region="0,0,9,9", best="off"
        ),
    )
    in_the_lesson = results(page, row)[:8]
    page.get_by_role("link", name="Open in Compare").click()
    page.locator('.cbir-brand[data-page="compare"]').wait_for()
    wait_until_idle(page)
    assert results(page, row)[:8] == in_the_lesson
    page.get_by_role("link", name="Learn").click()
    expect(page.get_by_role("heading", name=LESSONS[name].question)).to_be_visible()


def test_a_result_of_a_lesson_becomes_the_query_of_compare(server, page):
    visit(page, server.url("learn", best="off"))
    page.get_by_role("group", name="Colour layout").locator(".tile").first.click()
    page.locator('.cbir-brand[data-page="compare"]').wait_for()
    wait_until_idle(page)
    collection = cbir.Index("teaching").build(LESSONS["layout"].methods)
    (first,) = LESSONS["layout"].run(collection).rows[1].images(1)
    assert view_of(page)["query"] == collection.paths[first] and "change" not in view_of(page)


def test_a_mangled_link_opens_the_first_lesson(server, page):
    visit(page, server.url("learn", **{"lesson": "<b>nine</b>", "try": "-1 nan \x00"}))
    expect(page.get_by_role("heading", name=LESSONS["layout"].question)).to_be_visible()
    expect(finding(page)).to_contain_text("The histogram has changed by")
