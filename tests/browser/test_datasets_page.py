import json
import os
import re
import shutil
from dataclasses import asdict

import pytest
from playwright.sync_api import expect

from tests.browser.driving import serving, view_of, visit, wait_until_idle
from tests.datasets.making import contents, make_archive, make_folder, picture, snapshot
from tests.datasets.mirror import mirroring

PETS = ["cats/1.jpg", "cats/2.jpg", "dogs/3.jpg"]
# One quick method, so that these tests wait for little compiling.
QUICK = {"methods": "color_moments"}


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    with mirroring(make_archive(tmp_path_factory.mktemp("m") / "a.tgz", PETS).read_bytes()) as up:
        yield up


@pytest.fixture(scope="module")
def environment(tmp_path_factory, mirror):
    folder = tmp_path_factory.mktemp("library")
    with mirroring(b"unreachable") as gone:
        offline = asdict(gone.offer) | {"name": "Offline"}
    lines = []
    for offer in (asdict(mirror.offer), offline):
        lines += ["[[dataset]]", *(f"{k} = {json.dumps(v)}" for k, v in offer.items() if v)]
    (folder / "catalogue.toml").write_text("\n".join(lines))
    return {
        "CBIR_CATALOGUE": folder / "catalogue.toml",
        "CBIR_DATA_DIR": folder / "data",
        "no_proxy": "127.0.0.1",
    }


@pytest.fixture(scope="module")
def library(private_folders, environment):
    with serving(**environment) as running:
        yield running


@pytest.fixture
def page(page, library):
    visit(page, library.url("datasets", **QUICK))
    return page


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def type_path(page, path):
    page.get_by_label("Path of a folder or archive").fill(str(path))
    page.get_by_role("button", name="Add", exact=True).click()


def drop(page, *paths):
    """Drag files in from outside the browser, as a file manager does."""
    box = page.locator(".zone").bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 20, "y": box["y"] + 20}
        session.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


def expect_fact(page, value, name):
    fact = page.locator(".facts div").filter(has_text=name)
    expect(fact.locator("dd")).to_have_text(value)


def expect_indexed(page, name, pictures, classes):
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(page.locator(".methods [data-id=color_moments]")).to_be_disabled()
    expect(button(page, "Cancel")).to_have_count(0)
    expect_fact(page, pictures, "picture")
    expect(page.locator("button.group b")).to_have_text(classes)
    wait_until_idle(page)


def test_a_messy_folder_is_added_reported_on_and_removed_untouched(page, tmp_path):
    files = contents([f"wrap/train/{name}" for name in PETS] + ["wrap/val/dogs/4.JPG"])
    files["wrap/val/dogs/copy.png"] = files["wrap/train/cats/1.jpg"]
    files["wrap/val/dogs/cut.jpg"] = picture(size=(300, 200))[:1200]
    files["__MACOSX/wrap/._1.jpg"] = b"clutter"
    before = snapshot(make_folder(tmp_path / "My pets", files))
    type_path(page, tmp_path / "My pest")
    expect(page.get_by_role("alert")).to_contain_text("There is no folder or archive")
    type_path(page, f'"{tmp_path}/My pets/"')
    expect_indexed(page, "My pets", "5", ["cats", "dogs"])
    widths = page.locator(".picture img:visible").evaluate_all(
        "all => all.map(i => i.naturalWidth)"
    )
    assert widths == [48] * 5
    skipped = tab(page, "Skipped").locator("td")
    expect(skipped).to_have_text(["wrap/val/dogs/cut.jpg", "the file is truncated"])
    copies = tab(page, "Duplicates").locator(".picture small")
    expect(copies).to_have_text(["wrap/train/cats/1.jpg", "wrap/val/dogs/copy.png"])

    button(page, "Clear cache").click()
    expect_fact(page, "0 kB", "cache")
    button(page, "Index now").click()
    expect_fact(page, "1", "skipped")
    button(page, "Remove").click()
    button(page, "Remove from the list").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("teaching")
    expect(page.locator("nav.list")).not_to_contain_text("My pets")
    assert snapshot(tmp_path / "My pets") == before


def test_an_archive_survives_a_restart_and_its_pictures_lead_to_compare(
    page, tmp_path, environment
):
    type_path(page, make_archive(tmp_path / "kept.tar.gz", PETS))
    expect_indexed(page, "kept", "3", ["cats", "dogs"])
    with serving(**environment, CBIR_CACHE_DIR=tmp_path / "empty cache") as restarted:
        visit(page, restarted.url("datasets", **QUICK))
        page.locator("nav.list").get_by_title("kept").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("kept")
        page.locator("button.group", has_text="cats").click()
        expect(page.locator(".picture:visible")).to_have_count(2)
        button(page, "Search with cats/2.jpg").click()
        page.locator(".cbir-brand[data-page=compare]").wait_for()
        wait_until_idle(page)
        assert view_of(page)["query"] == "cats/2.jpg"


def test_a_folder_files_and_an_archive_can_be_dropped_or_chosen(page, tmp_path):
    folder = make_folder(tmp_path / "fallen", [*PETS, *(f"été/{n}.jpg" for n in range(120))])
    drop(page, folder)
    expect_indexed(page, "fallen", "123", ["cats", "dogs", "été"])
    drop(page, folder / "cats/1.jpg", folder / "été/1.jpg")
    expect_indexed(page, "Dropped pictures", "2", [])
    drop(page, make_archive(tmp_path / "bad.zip", ["../1.jpg"]))
    expect(page.get_by_role("alert")).to_contain_text("leads outside its folder")
    wait_until_idle(page)
    padded = contents(PETS) | {"padding.txt": bytes(60_000_000)}  # travels in two parts
    drop(page, make_archive(tmp_path / "packed.tar", dict(reversed(padded.items()))))
    expect_indexed(page, "packed", "3", ["cats", "dogs"])
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a folder").click()
    chooser.value.set_files(make_folder(tmp_path / "chosen", PETS))
    expect_indexed(page, "chosen", "3", ["cats", "dogs"])
    os.truncate(folder / "cats/1.jpg", 1_000_000_001)
    drop(page, folder)
    expect(page.locator(".zone")).to_contain_text("A drop may hold 1 GB")


def test_labels_come_from_a_table_and_what_does_not_fit_is_reported(page, tmp_path):
    type_path(page, make_folder(tmp_path / "flat", ["1.jpg", "2.jpg", "3.jpg"]))
    expect_indexed(page, "flat", "3", [])
    panel = tab(page, "Labels")
    with page.expect_download() as download:
        button(page, "Download a table to fill in").click()
    assert download.value.path().read_text("utf-8-sig") == "file,class\n1.jpg,\n2.jpg,\n3.jpg,\n"

    def attach(text):
        (tmp_path / "table.csv").write_text(text, "cp1252")
        panel.locator("input[type=file]").set_input_files(tmp_path / "table.csv")

    attach("1.jpg,cat\n1.jpg,dog")
    expect(panel).to_contain_text("two classes")
    wait_until_idle(page)
    attach("My labels\n\nFile;Class\n1.JPG;chèvre\n2.jpg;dog\n9.jpg;dog\n")
    expect(panel.locator("td")).to_have_text(["6", "9.jpg", "no such picture", "3.jpg"])
    expect(page.locator("button.group b")).to_have_text(["chèvre", "dog", "No class"])
    button(page, "Detach the table").click()
    expect_fact(page, "0", "classes")


def test_the_catalogue_downloads_on_a_click_and_explains_failures(page, mirror):
    tab(page, "Public sets")
    pets, offline = (page.locator(f"[class*=st-key-offer_{name}]") for name in ("pets", "offline"))
    expect(pets).to_contain_text("CC0")
    assert mirror.requests == 0
    button(offline, "Download").click()
    expect(offline).to_contain_text("Check the network connection")
    mirror.fault = "cut"
    button(pets, "Download 1 MB").click()
    expect(pets).to_contain_text("broke off")
    mirror.fault = None
    button(pets, "Download 1 MB").click()
    expect_indexed(page, "Pets", "3", ["cats", "dogs"])


SLOW_METHOD = """
import os, time
from pathlib import Path
import cbir

class Slow(cbir.Method):
    name = "slow"

    def extract(self, pixels):
        if not Path(__file__).with_name("hurry").exists():
            time.sleep(0.02 * os.cpu_count())
        return pixels.mean(axis=(0, 1))
"""


def test_indexing_shows_time_left_and_can_be_cancelled_and_resumed(page, tmp_path):
    make_folder(tmp_path, {"plugins/slow.py": SLOW_METHOD.encode()})
    folder = make_folder(tmp_path / "many", [f"{n % 2}/{n}.jpg" for n in range(2000)])
    with serving(
        CBIR_PLUGINS=tmp_path / "plugins/slow.py", CBIR_DATA_DIR=tmp_path / "data"
    ) as server:
        visit(page, server.url("datasets", methods="slow color_moments"))
        type_path(page, folder)
        progress = page.get_by_text(re.compile(r"of 2,000, about \d+ \w+ left"))
        expect(progress).to_be_visible()
        expect(page.locator("button.group b")).to_have_text(["0", "1"])
        page.reload()
        expect(progress).to_be_visible()
        button(page, "Cancel").click()
        expect(page.get_by_text(re.compile(r"Stopped at [\d,]+ of 2,000"))).to_be_visible()
        (tmp_path / "plugins/hurry").touch()
        button(page, "Resume").click()
        expect_indexed(page, "many", "2,000", ["0", "1"])


def test_a_dataset_whose_folder_has_gone_can_be_removed(page, tmp_path):
    type_path(page, make_folder(tmp_path / "stick", PETS))
    expect_indexed(page, "stick", "3", ["cats", "dogs"])
    shutil.rmtree(tmp_path / "stick")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("no longer there")
    button(page, "Remove").click()
    button(page, "Remove from the list").click()
    expect(page.locator("nav.list")).not_to_contain_text("stick")


def test_hostile_names_stay_text_and_cause_no_request(page, tmp_path):
    names = ["![x](bait.png)", "<img src=bait.png>", "=1+1 \"a\" 'b'", "__init__ :red[$x$]"]
    title = " ".join(names)
    files = {f"{name}/{name}.jpg": picture() for name in names}
    files |= {f"{names[0]}/{name}.png": b"no picture" for name in names}
    files[os.fsdecode(b"caf\xe9/\xff.jpg")] = picture(1)
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition("?")[0]))

    def shown(locator):
        return locator.inner_text().replace("\u2060", "")

    type_path(page, tmp_path / title)
    assert title in shown(page.get_by_role("alert"))
    type_path(page, make_folder(tmp_path / title, files))
    expect_indexed(page, title, "5", sorted([*names, "caf\\xe9"]))
    expect(page.locator("nav.list [aria-current] span")).to_have_text(title)
    page.locator("button.group").first.click()
    expect(button(page, "All classes")).to_be_visible()
    assert names[0] in shown(page.get_by_role("tabpanel", name="Pictures"))
    for heading, ending in [("Skipped", "png"), ("Duplicates", "jpg")]:
        panel = tab(page, heading)
        for name in names:
            expect(panel.get_by_text(f"/{name}.{ending}")).to_be_visible()
    panel = tab(page, "Labels")
    table = f"{names[0]}.jpg;{names[1]}\n{title}.jpg;x".encode()
    upload = {"name": "a.csv", "mimeType": "text/csv", "buffer": table}
    panel.locator("input[type=file]").set_input_files(upload)
    expect(panel.get_by_role("cell", name=f"{title}.jpg")).to_be_visible()
    button(page, "Remove").click()
    button(page, "Remove from the list").click()
    assert title in shown(page.get_by_test_id("stToast"))
    assert not [url for url in requests if "bait" in url]
