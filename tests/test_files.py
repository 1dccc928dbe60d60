import pytest

from cbir import CbirError
from cbir.files import write_file


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    def pieces():
        yield b"half"
        raise OSError(28, "No space left on device")

    file = tmp_path / "new folder" / "result.txt"
    write_file(file, [b"o", b"ld"])
    with pytest.raises(CbirError, match=r"result\.txt: No space left"):
        write_file(file, pieces())
    assert [(found.name, found.read_bytes()) for found in file.parent.iterdir()] == [
        ("result.txt", b"old")
    ]
