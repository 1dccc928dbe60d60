import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from cbir.datasets import add_dataset, remove_dataset
from cbir.evaluation import evaluate, measure_robustness, simulate_feedback
from tests.browser.driving import view_of, visit, wait_until_idle
from tests.evaluation.classes import write_overlapping_classes

HOSTILE = "<img src=x onerror=alert(1)> ![x](y) __a__"
METHODS = ["color_moments", "color_layout"]


def added(tmp_path_factory, sizes):
    entry = add_dataset(str(write_overlapping_classes(tmp_path_factory.mktemp("pictures"), sizes)))
    yield entry
    remove_dataset(entry.key)


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    yield from added(tmp_path_factory, {HOSTILE: 14, "007": 12, "c": 11, "alone": 1, "": 2})


@pytest.fixture(scope="module")
def unlabelled(tmp_path_factory):
    yield from added(tmp_path_factory, {"": 6})


@pytest.fixture
def show(page, server, labelled):
    def show(**view):
        view = {"dataset": labelled.key, "methods": " ".join(METHODS), "best": "off"} | view
        visit(page, server.url("evaluate", **view))

    return show


def row(page, table, name):
    heading = page.get_by_role("rowheader", name=name, exact=True)
    return page.get_by_role("table", name=table, exact=True).get_by_role("row").filter(has=heading)


def choose(page, box, option):
    page.get_by_role("combobox", name=box).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_scores_are_the_librarys_and_survive_a_reload(page, show, labelled):
    expected = evaluate(labelled.source, METHODS)
    show()
    expect(row(page, "Scores", "Colour layout")).to_contain_text(
        f"{expected['color_layout']['map']:.3f}"
    )
    expect(page.get_by_text("Not scored, being alone in their class: 1")).to_be_visible()
    expect(page.locator(".scatterlayer .trace")).to_have_count(4)
    choose(page, "Test against", "Colour layout")
    expect(row(page, "Scores", "Colour layout")).to_contain_text("baseline")
    wait_until_idle(page)
    page.reload()
    (test,) = expected.against("color_layout").values()
    expect(row(page, "Scores", "Colour moments")).to_contain_text(f"{abs(test.mean):.3f}")
    expect(row(page, "Scores", "Colour layout")).to_contain_text("baseline")


def test_a_copy_with_other_parameters_joins_the_table(page, show):
    show(methods="primitives")
    page.get_by_role("button", name="Parameters").click()
    page.get_by_role("button", name="Duplicate").click()
    expect(page.get_by_role("button", name="Methods · 2")).to_be_visible()
    wait_until_idle(page)
    expect(page.get_by_role("combobox", name="Method", exact=True)).to_have_value("Primitives (2)")
    page.get_by_text("Symmetric", exact=True).click()
    expect(row(page, "Scores", "Primitives (symmetric true)")).to_be_visible()
    expect(row(page, "Scores", "Primitives")).to_be_visible()


def test_downloads_hold_what_is_shown(page, show):
    show(sample=9, seed=3)
    page.get_by_role("button", name="Export").click()

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return zipfile.ZipFile(io.BytesIO(started.value.path().read_bytes()))

    saved = json.loads(download("Tables as JSON").read("evaluation.json"))
    assert "--queries 9 --seed 3" in saved["settings"]["command"]
    expect(row(page, "Scores", "Colour moments")).to_contain_text(
        f"{saved['summary'][0]['map']:.3f}"
    )
    assert len(download("TREC").read("trec/color_layout.run").splitlines()) == 9 * 39


def test_class_names_stay_text(page, show, labelled):
    expected = evaluate(labelled.source, METHODS)["color_moments"].by_class("p@10")
    show(section="classes")
    for name, precision in expected.items():
        cell = row(page, "By class", name).get_by_role("cell").first
        expect(cell).to_have_text(f"{precision:.2f}")
    expect(row(page, "Confusions", HOSTILE)).to_be_visible()
    expect(page.locator(".cbir-table img")).to_have_count(0)


def test_the_worst_query_opens_in_compare(page, show, labelled):
    expected = evaluate(labelled.source, METHODS)
    worst = expected.judgements.queries[expected["color_moments"].of("map").argmin()]
    show(section="queries")
    page.locator(".st-key-queries-worst figure img").first.click()
    expect(page.locator('.cbir-brand[data-page="compare"]')).to_be_visible()
    wait_until_idle(page)
    assert view_of(page)["query"] == expected.collection.paths[worst]


def test_a_sweep_is_plotted_and_a_bad_value_explained(page, show):
    show(section="sweep")
    values, run = page.get_by_role("textbox", name="Values"), page.get_by_role("button", name="Run")
    values.fill("1, 99")
    run.click()
    expect(page.get_by_role("alert")).to_contain_text("moments must be")
    wait_until_idle(page)
    values.fill("1, 2")
    run.click()
    expect(page.locator(".scatterlayer .point")).to_have_count(2)
    expect(row(page, "Scores", "Colour moments (moments 2)")).to_be_visible()


def test_feedback_shows_each_round(page, show, labelled):
    expected = simulate_feedback(labelled.source, METHODS, learners=["winner"], rounds=1)
    show(section="feedback", learners="winner", rounds=1)
    for table, listed in (("The full list", "full"), ("The residual list", "residual")):
        means = [f"{mean:.3f}" for mean in expected.means("winner", "map", listed)]
        expect(row(page, table, "Winner takes all").get_by_role("cell")).to_contain_text(means)


def test_without_labels_there_is_robustness_and_advice(page, show, unlabelled):
    expected = measure_robustness(unlabelled.source, "color_layout")
    (figures,) = map(expected.figures, expected.ranks)
    show(dataset=unlabelled.key)
    expect(page.get_by_text("To add labels")).to_be_visible()
    cells = row(page, "Robustness", "Colour layout").get_by_role("cell")
    expect(cells).to_have_text([f"{found['first']:.0%}" for found in figures.values()])
    expect(page.locator(".cbir-table img")).to_have_count(len(figures) + 1)


def test_a_mangled_link_still_shows_the_scores(page, show):
    show(section="x", metric="p@7", against="?", k="0 a ² 5", sample="-3", seed="z")
    expect(page.get_by_role("columnheader", name="P@5", exact=True)).to_be_visible()


def test_a_chosen_query_opens_whole(page, show):
    show(section="queries")
    tile = page.locator(".strip .tile").first
    path = tile.get_attribute("data-path")
    show(section="queries", query=path, region="10,10,60,60")
    tile.click()
    page.locator(".grid").wait_for()
    assert view_of(page)["query"] == path and "region" not in view_of(page)


def test_clearing_the_cache_stops_the_report(page, server, show, labelled):
    show(section="papers")
    page.get_by_role("button", name="Rerun both papers").click()
    page.get_by_role("button", name="Cancel").wait_for()
    visit(page, server.url("datasets", dataset=labelled.key))
    page.get_by_role("button", name="Clear cache").click()
    page.get_by_text("0 kB", exact=True).wait_for()
    show(section="papers")
    expect(page.get_by_role("button", name="Rerun both papers")).to_be_visible()


def test_the_report_is_made_shown_and_saved(page, show):
    show(section="papers")
    page.get_by_role("button", name="Rerun both papers").click()
    report = page.frame_locator("iframe")
    report.get_by_role("heading", name="Xie, Setia and Burkhardt").wait_for()
    expect(report.locator("#primitives_lead .verdict")).to_have_text(re.compile("olds|not hold"))
    expect(report.get_by_role("rowheader", name=HOSTILE).first).to_be_attached()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save the report").click()
    assert "Shih and Chen" in started.value.path().read_text("utf-8")
