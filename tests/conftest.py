import os
from pathlib import Path

import pytest
from hypothesis import settings

import cbir
from tests.pictures import write_folder

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test touches the user's own cache or dataset list."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CBIR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CBIR_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def fresh_folders(tmp_path_factory, monkeypatch):
    """An empty cache and data folder for one test."""
    monkeypatch.setenv("CBIR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("CBIR_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds corel900, flowers500, fitting200 and formats."""
    if not (folder := os.environ.get("CBIR_TEST_DATA")):
        pytest.skip("set CBIR_TEST_DATA to the folder of real photos")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def corel900(real_data):
    return real_data / "corel900"


@pytest.fixture(scope="session")
def flowers500(real_data):
    return real_data / "flowers500"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def folder(tmp_path, fresh_folders):
    """Twelve pictures in three classes, with an empty cache."""
    return write_folder(tmp_path / "pictures")


@pytest.fixture(scope="session")
def seven():
    return [cbir.method(name) for name in cbir.SEVEN]
