import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

import cbir
from cbir.alterations import alter
from cbir.cli import main
from cbir.evaluation import evaluate
from cbir.progress import silent
from cbir.reproduce import reproduce, saved_html, to_html
from cbir.reproduce import specimen as specimens
from cbir.reproduce.document import Table, Verdict
from cbir.reproduce.xie.datasets import run_all
from cbir.reproduce.xie.methods import WDSCH
from cbir.reproduce.xie.retrieval import is_wang
from tests.evaluation.classes import write_overlapping_classes

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sizes = {HOSTILE: 9, "b & c": 8, "d": 6, "alone": 1, "": 3}
    return write_overlapping_classes(tmp_path_factory.mktemp("papers"), sizes)


@pytest.fixture(scope="module")
def report(folder):
    return reproduce(folder)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(html)

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(attributes)))

    def handle_data(self, text):
        self.text.append(text)


def test_the_page_is_self_contained_and_names_stay_text(report):
    html = to_html(report)
    page = Page(html)
    assert not {name for name, _ in page.tags} & {"script", "link", "a", "iframe"}
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert sources and all(source.startswith("data:image/jpeg") for source in sources)
    assert "url(" not in html and "@import" not in html
    assert HOSTILE in page.text and "nan" not in page.text
    for claim in report.claims.values():
        assert {claim.statement, claim.ours, claim.rule} <= set(page.text)


def test_its_figures_are_those_of_evaluate(report, folder):
    (table,) = report.chapters[0].sections[1].blocks
    assert isinstance(table, Table) and table.title == "Precision at 4"
    whole = cbir.Index(folder).build(())
    labelled = whole.subset(np.flatnonzero(whole.class_numbers >= 0))
    expected = evaluate(labelled, "primitives", ks=[4])["primitives"].by_class("p@4")
    assert {line.label: line.values[0] for line in table.lines[:-1]} == pytest.approx(expected)


def test_the_large_database_has_the_distractors(report, folder):
    table = report.chapters[0].sections[2].blocks[1]
    expected = evaluate(folder, "water_filling")["water_filling"]["p@20"]
    assert (len(table.lines), table.lines[1].values[0]) == (11, pytest.approx(expected))


def test_absolute_figures_are_not_compared_on_other_pictures(report):
    keys = ("arp_i", "arp_ii", "arp_iii", "table_one_figures", "gain_ii", "gain_iii")
    assert {report.claims[key].verdict for key in keys} == {Verdict.NOT_COMPARABLE}


def test_dataset_two_matches_a_plain_replay(folder):
    specimen = specimens.Specimen.of(cbir.Index(folder).build(()), 0, silent)
    collection, run = specimen.collection, run_all(specimen)["II"][WDSCH]
    angles, images = (0, 45, 90, 180, 270), range(len(collection))
    turned = [alter(collection.pixels(i), [("rotate", angle)]) for i in images for angle in angles]
    gallery = WDSCH.pack([WDSCH.extract(pixels) for pixels in turned])
    labels = np.repeat(collection.labels, 5)
    expected = []
    for query in np.flatnonzero(labels != "alone"):
        top = np.argsort(WDSCH.distances(gallery[query], gallery), kind="stable")[:50]
        expected.append(np.mean(labels[top] == labels[query]))
    assert run.precision == pytest.approx(expected)


def test_the_saved_report_is_only_for_the_same_labels(report, folder):
    index = cbir.Index(folder)
    assert saved_html(index.build(())) == to_html(report)
    shutil.move(folder / "d", folder / "e")
    try:
        assert saved_html(index.build(())) is None
    finally:
        shutil.move(folder / "e", folder / "d")


def test_a_sample_is_stated(folder, monkeypatch):
    monkeypatch.setattr(specimens, "MOST_LABELLED", 17)
    monkeypatch.setattr(specimens, "PAPERS_CLASS_SIZE", 5)
    report = reproduce(folder, ["xie"])
    assert report.data.startswith("15 pictures in 3 classes of 5")
    assert "a sample of 27 pictures, seed 0" in report.data


def test_the_command_writes_the_report_and_prints_the_verdicts(report, folder, tmp_path, capsys):
    output = tmp_path / "new" / "report.html"
    with pytest.raises(SystemExit, match="0"):
        main(["reproduce", str(folder), "--paper", "xie", "--json", "-o", str(output)])
    printed = json.loads(capsys.readouterr().out)
    assert printed["beats_rivals"]["ours"] == report.claims["beats_rivals"].ours
    assert printed["beats_rivals"]["ours"] in Page(output.read_text("utf-8")).text


def test_one_class_is_refused_with_advice(tmp_path):
    with pytest.raises(cbir.CbirError, match="To add labels"):
        reproduce(write_overlapping_classes(tmp_path, {"a": 3, "": 2}))


def test_four_flat_pixels_give_a_report(tmp_path):
    for number, name in enumerate("aabb"):
        (tmp_path / name).mkdir(exist_ok=True)
        Image.new("RGB", (1, 1), (number // 3,) * 3).save(tmp_path / name / f"{number}.png")
    assert not re.search(r"\b(nan|inf)\b", " ".join(Page(to_html(reproduce(tmp_path))).text))


def test_the_wang_set_as_distributed_is_recognised(tmp_path):
    for number in range(1000):
        Image.new("RGB", (8, 8), (number // 4, number % 4 * 60, 0)).save(tmp_path / f"{number}.jpg")
    specimen = specimens.Specimen.of(cbir.Index(tmp_path).build(()), 0, silent)
    assert is_wang(specimen) and specimen.description == "1,000 pictures in 10 classes of 100"
