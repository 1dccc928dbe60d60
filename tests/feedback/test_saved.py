import json

import pytest

import cbir
from cbir.feedback.marks import Marks
from cbir.feedback.rounds import History, Round
from cbir.feedback.saved import MAX_BYTES, decode_marks, encode_marks
from cbir.indexing.keys import content_digest
from tests.pictures import blotches


def listed(folder):
    return cbir.Index(folder).build(())


def first_format(folder):
    """A file as the first release wrote it; every later one must read it."""
    names = ("red/000.png", "red/003.png", "blue/002.png")
    marks = {"relevant": ["red/003.png"], "irrelevant": ["blue/002.png"]}
    return {
        "kind": "cbir-lab marks",
        "format": 1,
        "dataset": "pictures",
        "query": "red/000.png",
        "marks": marks,
        "rounds": [{**marks, "weights": {"primitives": 0.25}}],
        "pictures": {name: content_digest((folder / name).read_bytes()).hex() for name in names},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_format_opens_however_an_editor_saved_it(folder, encoding):
    collection, record = listed(folder), first_format(folder)
    saved = decode_marks(collection, json.dumps(record).encode(encoding))
    marks = Marks.of([collection.numbers["red/003.png"]], [collection.numbers["blue/002.png"]])
    assert saved.history == History((Round(marks, (("primitives", 0.25),)),), marks)
    assert saved.query == collection.numbers["red/000.png"]
    assert json.loads(encode_marks(collection, saved.history, saved.query)) == record


def test_a_mark_follows_a_renamed_file_and_never_passes_to_other_content(folder):
    content = json.dumps(first_format(folder)).encode()
    (folder / "red/003.png").rename(folder / "green/moved.png")
    blotches(77).save(folder / "blue/002.png")
    collection = listed(folder)
    saved = decode_marks(collection, content)
    assert saved.history.draft == Marks.of([collection.numbers["green/moved.png"]])
    assert saved.missing == ("blue/002.png",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer"),
        ({"kind": "other"}, "not a file of marks"),
        ({"pictures": {"a": ""}}, "damaged"),
        ({"pictures": dict.fromkeys(map(str, range(10_001)), "")}, "at most 10,000"),
        ({"marks": {"relevant": [[]], "irrelevant": []}}, "damaged"),
        ({"rounds": [{"relevant": [], "irrelevant": [], "weights": {"a": -1}}]}, "damaged"),
        ({"rounds": [{"relevant": [], "irrelevant": [], "weights": {}}] * 201}, "200 rounds"),
    ],
)
def test_a_changed_file_is_refused_with_its_cause(folder, change, message):
    with pytest.raises(cbir.CbirError, match=message):
        decode_marks(listed(folder), json.dumps(first_format(folder) | change).encode())


def test_other_files_are_refused(folder):
    collection = listed(folder)
    for content in (b"", b"\x89PNG", b"[]", b"[" * 100_000, b" " * (MAX_BYTES + 1)):
        with pytest.raises(cbir.CbirError, match="file of marks"):
            decode_marks(collection, content)
