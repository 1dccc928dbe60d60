import pytest


@pytest.fixture(autouse=True)
def _own_folders(fresh_folders):
    pass
