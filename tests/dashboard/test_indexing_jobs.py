import threading

import pytest

from cbir import CbirError, Index, Method
from cbir_dashboard.indexing_jobs import indexing_job, indexing_jobs, start_indexing
from cbir_dashboard.jobs import Job, find_job, start_job, stop_jobs
from tests.datasets.making import make_folder

PATIENCE = 120


def test_time_left_follows_the_recent_pace():
    now = 0

    def work(progress):
        nonlocal now
        progress("Indexing", 5000, 5100)  # what an earlier run left in the cache
        for done in range(5002, 5042, 2):
            now += 1
            progress("Indexing", done, 5100)

    status = Job(work, lambda: now).wait(PATIENCE)
    assert (status.state, status.text) == ("done", "Indexing: 5,040 of 5,100, about 30 s left")


@pytest.mark.parametrize("error", [CbirError("No room."), KeyError("No room.")])
def test_a_failure_becomes_a_message(error):
    def work(progress):
        raise error

    status = Job(work).wait(PATIENCE)
    assert status.state == "failed" and "No room." in status.error


def test_cancelled_indexing_resumes_where_it_stopped(tmp_path, fresh_folders):
    extracted, under_way, go_on = [], threading.Event(), threading.Event()

    class Held(Method):
        name = "held"

        def extract(self, pixels):
            extracted.append(1)
            under_way.set()
            go_on.wait(PATIENCE)
            return pixels.mean(axis=(0, 1))

    index = Index(make_folder(tmp_path, [f"{number}.jpg" for number in range(200)]), workers=1)
    job = start_indexing(index, [Held()])
    assert under_way.wait(PATIENCE)
    assert start_indexing(index, [Held()]) is job is indexing_job(index, [Held()])
    job.cancel()
    assert job.status.state == "stopping"
    go_on.set()
    assert job.wait(PATIENCE).state == "cancelled"
    saved = job.status.done
    assert 0 < saved < 200
    extracted.clear()
    resumed = start_indexing(index, [Held()])
    assert resumed.wait(PATIENCE).state == "done"
    assert len(extracted) == 200 - saved
    assert list(indexing_jobs(index).values()) == [resumed]


def test_stopping_a_dataset_stops_its_jobs_of_every_kind(folder):
    def endless(progress):
        while True:
            progress("Working", 0, 0)
            threading.Event().wait(0.01)

    index = Index(folder)
    key = (index.dataset.root, "report")
    ours, other = start_job(key, endless), start_job((folder.parent, "report"), endless)
    assert not indexing_jobs(index)
    stop_jobs(index.dataset.root)
    states = ours.status.state, other.status.state
    other.cancel()
    assert states == ("cancelled", "running")
    assert find_job(key) is None
