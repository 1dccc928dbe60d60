"""Large folders are extracted in processes; here every folder counts as large."""

import subprocess
import sys

import psutil
import pytest

import cbir
from cbir.errors import Cancelled
from cbir.indexing import harvest
from tests.pictures import all_features, write_folder

SCRIPT = """
import os, sys, time
import cbir
from cbir.indexing import harvest

harvest._FILES_WORTH_PROCESSES = 1

class Where(cbir.Method):
    name = "where"

    def extract(self, pixels):
        {}
        return [os.getpid() != PARENT]

def report(stage, done, total):
    if done:
        {}

PARENT = os.getpid()
try:
    print(cbir.Index(sys.argv[1], workers=2).build([Where()], report).gallery(Where()).rows.sum())
except cbir.CbirError as error:
    print(error)
"""


@pytest.fixture(autouse=True)
def every_folder_is_large(monkeypatch):
    monkeypatch.setattr(harvest, "_FILES_WORTH_PROCESSES", 1)


def start_script(folder, in_worker="pass", on_progress="pass"):
    script = folder.parent / "script.py"
    script.write_text(SCRIPT.format(in_worker, on_progress))
    return subprocess.Popen([sys.executable, script, folder], stdout=subprocess.PIPE, text=True)


def test_a_cancelled_run_resumes_with_the_features_of_threads(tmp_path, fresh_folders, seven):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    index = cbir.Index(write_folder(tmp_path, 120), workers=2)
    with pytest.raises(Cancelled):
        index.build(seven, cancel)
    from_processes = all_features(index.build(seven), seven)
    assert index.decoded == 120
    index.clear_cache()
    assert from_processes == all_features(cbir.Index(tmp_path, workers=1).build(seven), seven)


def test_a_script_with_no_main_guard_sends_its_own_method(folder):
    assert start_script(folder).communicate(timeout=300)[0] == "12.0\n"


def test_a_worker_that_dies_gives_a_message(folder):
    assert "worker process died" in start_script(folder, "os._exit(1)").communicate(timeout=300)[0]


def test_no_worker_outlives_a_killed_parent(folder):
    with start_script(folder, on_progress="print(flush=True); time.sleep(300)") as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    assert children
    _, alive = psutil.wait_procs(children, timeout=30)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
