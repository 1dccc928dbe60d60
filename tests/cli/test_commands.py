import json
import subprocess
import sys

import pytest

import cbir
from cbir.cli import main
from tests.pictures import blotches


@pytest.fixture
def run(capsys):
    def run_main(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return (stop.value.code, *capsys.readouterr())

    return run_main


def test_search_prints_the_librarys_results_as_json(run, folder):
    (folder / "broken.jpg").write_bytes(b"\xff\xd8")
    spec = "primitives:radius=20"
    code, out, err = run("search", folder, folder / "red/000.png", "-m", spec, "--top", 3, "--json")
    hits = cbir.Index(folder).search("red/000.png", spec, top=3)
    assert code == 0
    assert json.loads(out) == [
        {"rank": h.rank, "path": h.path, "distance": h.distance} for h in hits
    ]
    assert "Skipped broken.jpg: " in err


def test_names_cannot_steer_the_terminal(run, folder):
    blotches(30).save(folder / "[bold]\x1b[2Jé.png")
    _, out, _ = run("search", folder, "red/000.png")
    assert "[bold]\\x1b[2Jé.png" in out
    assert len(out.splitlines()) == 13


def test_index_extracts_only_what_is_new_and_cache_clears_it(run, folder):
    assert "12 images (12 decoded now" in run("index", folder, "--workers", 1)[1]
    blotches(30).save(folder / "new.png")
    assert "13 images (1 decoded now" in run("index", folder)[1]
    assert json.loads(run("cache", "info", folder, "--json")[1])["bytes"] > 10_000
    assert json.loads(run("cache", "clear", folder, "--json")[1])["bytes"] == 0
    assert "13 images (13 decoded now" in run("index", folder)[1]
    assert run("cache", "clear")[0] == 0
    assert "13 images (13 decoded now" in run("index", folder)[1]


def test_methods_lists_and_describes(run):
    assert [line.split()[0] for line in run("methods")[1].splitlines()[1:]] == cbir.method_names()
    assert "radius" in run("methods", "primitives")[1]
    described = json.loads(run("methods", "--json")[1])[0]
    assert {"radius": 15}.items() <= {
        p["name"]: p["default"] for p in described["parameters"]
    }.items()
    assert run("methods", "color_layout", "--check")[:2] == (0, "color_layout: passes\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("index", "no-such-folder"), "no-such-folder"),
        (("index", "{}", "--workers", "0"), "workers must be"),
        (("search", "{}", "nothing.jpg"), "Cannot read nothing.jpg"),
        (("search", "{}", "red/000.png", "-m", "primitive"), "Did you mean primitives"),
        (("--plugin", "nothing.py", "methods"), "no plugin file"),
    ],
)
def test_mistakes_give_a_message_and_a_failing_status(run, folder, arguments, message):
    code, out, err = run(*(argument.format(folder) for argument in arguments))
    assert (code, out) == (1, "")
    assert message in err


def test_help_lists_every_command_without_loading_the_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cbir", "--help"], capture_output=True, text=True
    )
    for command in ("serve", "index", "search", "evaluate", "reproduce", "methods", "cache"):
        assert f"\n  {command} " in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "streamlit"}
