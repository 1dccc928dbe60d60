"""A real Dask scheduler and two worker processes on loopback."""

import os
import signal
import socket

import pytest

import cbir
from cbir.indexing import workers
from tests.pictures import all_features, run_cbir, write_folder

distributed = pytest.importorskip("distributed", reason='needs pip install ".[cluster]"')

PLUGIN = """
import cbir

class Corner(cbir.Method):
    name = "corner"
    side: int = cbir.param(2, "Pixels a side")

    def extract(self, pixels):
        return pixels[: self.side, : self.side]
"""


@pytest.fixture(scope="module")
def cluster():
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as started,
        distributed.Client(started, set_as_default=False) as client,
    ):
        yield client


def test_the_command_gives_the_features_of_a_local_run(cluster, folder, seven, tmp_path):
    plugin = tmp_path / "corner.py"
    plugin.write_text(PLUGIN)
    options = [f"--method={name}" for name in (*cbir.SEVEN, "corner")]
    address = cluster.scheduler.address
    done = run_cbir("index", folder, "--dask", address, "--plugin", plugin, *options)
    assert done.returncode == 0, done.stderr
    assert "corner" in done.stdout
    assert sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    opened = cbir.Index(folder)
    remote = all_features(opened.build(seven), seven)
    assert opened.decoded == 0
    opened.clear_cache()
    assert remote == all_features(opened.build(seven), seven)


def test_a_worker_killed_midway_loses_nothing(cluster, tmp_path, fresh_folders, seven):
    root = write_folder(tmp_path, 240)
    victims = list(cluster.run(os.getpid).values())[:1]

    def kill_one(stage, done, total):
        if done >= 64 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    opened = cbir.Index(root, dask=cluster.scheduler.address)
    remote = all_features(opened.build(seven, kill_one), seven)
    assert not victims
    opened.clear_cache()
    assert remote == all_features(cbir.Index(root).build(seven), seven)


def test_an_address_with_no_scheduler_gets_a_message(folder, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(cbir.CbirError, match="No Dask scheduler answers"):
            cbir.Index(folder, dask=address).build()
