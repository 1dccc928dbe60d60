import json
import shutil

import numpy as np
import pytest

import cbir
from cbir.feedback import saved as saved_module
from cbir.feedback.marks import MAX_MARKS, Marks
from cbir.feedback.rounds import MAX_ROUNDS, History, Round
from cbir.feedback.saved import MAX_BYTES, decode_marks, encode_marks
from cbir.indexing.keys import content_digest
from tests.pictures import blotches

NO_CHANGE = {"relevant": [], "irrelevant": [], "cleared": [], "weights": {}}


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
        "rounds": [{**marks, "cleared": [], "weights": {"primitives": 0.25}}],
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
        ({"rounds": [NO_CHANGE | {"weights": {"a": -1}}]}, "not negative"),
        ({"rounds": [NO_CHANGE] * 201}, "200 rounds"),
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


def test_a_round_holds_only_its_changes(folder):
    collection = listed(folder)
    history = History().refined(Marks.of([0, 1, 2])).refined(Marks.of([0, 3], [1]))
    rounds = json.loads(encode_marks(collection, history.weighted({"a": 1})))["rounds"]
    three, one, two = ([collection.paths[image]] for image in (3, 1, 2))
    assert rounds[1:] == [
        {"relevant": three, "irrelevant": one, "cleared": two, "weights": {}},
        NO_CHANGE | {"weights": {"a": 1}},
    ]


def test_the_longest_history_reads_back(folder):
    collection, history = listed(folder), History()
    for signs in np.random.default_rng(0).integers(-1, 2, (MAX_ROUNDS, len(collection))):
        history = history.refined(Marks.of(np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)))
    assert decode_marks(collection, encode_marks(collection, history)).history == history


def test_clearing_a_copy_that_is_gone_leaves_the_mark_of_the_other(folder):
    shutil.copy(folder / "red/000.png", folder / "copy.png")
    collection = listed(folder)
    kept, copy = collection.numbers["red/000.png"], collection.numbers["copy.png"]
    history = History().refined(Marks.of([kept, copy])).refined(Marks.of([kept]))
    content = encode_marks(collection, history)
    (folder / "copy.png").unlink()
    collection = listed(folder)
    expected = Marks.of([collection.numbers["red/000.png"]])
    assert decode_marks(collection, content).history.last.marks == expected


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_NAMED"])
def test_what_could_not_be_read_back_is_not_written(folder, monkeypatch, limit):
    collection, history = listed(folder), History().refined(Marks.of([1]))
    content = encode_marks(collection, history)
    monkeypatch.setattr(saved_module, limit, len(content) if limit == "MAX_BYTES" else 1)
    assert decode_marks(collection, encode_marks(collection, history)).history == history
    with pytest.raises(cbir.CbirError, match="undo a round"):
        encode_marks(collection, history.refined(Marks.of([1, 2])))
    with pytest.raises(cbir.CbirError, match="finite"):
        history.weighted({"primitives": float("nan")})


def test_one_mark_too_many_is_refused():
    most = Marks.of(range(MAX_MARKS))
    assert len(most | Marks.of([], [0])) == 1000
    with pytest.raises(cbir.CbirError, match="at most 1,000 marks"):
        most | Marks.of([], [MAX_MARKS])
