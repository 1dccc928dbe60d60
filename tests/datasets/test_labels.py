import sys

import pytest

from cbir import CbirError, Index
from cbir.datasets import add_dataset, open_dataset, open_listed
from cbir.datasets.tables import UnmatchedRow, read_table, write_table
from tests.datasets.making import make_archive, make_folder, outcome_under_caps, picture, snapshot

PATHS = ["set/007.jpg", "set/cafe\u0301.PNG", "set/more/b.jpg"]
CLASSES = ["cat", "cat", "crème"]
CLEAN = "file,class\n007.jpg,cat\ncafé.PNG,cat\nmore/b.jpg,crème\n"
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "padding": CLEAN.replace(",", " , "),
    "windows": CLEAN.replace("\n", "\r\n").replace("/", "\\"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no header": CLEAN.partition("\n")[2],
    "title": "Labels, by the class of May\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows and columns": ",,\n," + CLEAN.replace("\n", ",\n,,\n\n,"),
    "repeated header and row": CLEAN + CLEAN,
    "letter case": "FILE,Class\n007.JPG,cat\nCAFÉ.png,CAT \nMore/B.jpg,crème",
    "class first": "label,image\ncat,007.jpg\ncat,café.PNG\ncrème,b.jpg",
    "more columns": "class_id,file,class name\n0,007.jpg,cat\n0,café.PNG,cat\n1,b.jpg,crème",
    "row numbers": ",photo,animal\n0,007.jpg,cat\n1,café.PNG,cat\n2,b.jpg,crème",
    "no endings": "id,breed\n7,cat\ncafé,cat\nb,crème",
    "whole paths": "C:\\old\\007.jpg,cat\n./café.PNG,cat\n/home/x/set/more/b.jpg,crème",
    "commas in notes": "file;class;note\n007.jpg;cat;a,b\ncafé.PNG;cat;c,d\nb.jpg;crème;e,f",
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_alike_however_it_was_saved(form, encoding):
    table = read_table(SAVED[form].encode(encoding), PATHS)
    assert (table.labels, table.unmatched) == (CLASSES, [])


@pytest.mark.parametrize("rows", [1, 300])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_unusual_characters_are_read_as_written(encoding, rows):
    paths = [f"IMG_{number}.jpg" for number in range(rows)]
    for label in [
        "«a»",
        "5°",
        "½",
        "€uro",
        *(["Ñ€", "猫", "قط", "кошка"] if "utf" in encoding else []),
    ]:
        content = "".join(f"{path},{label}\n" for path in paths).encode(encoding)
        assert set(read_table(content, paths).labels) == {label}


def test_rows_without_files_and_files_without_rows_are_reported():
    paths = ["a/1.jpg", "b/1.jpg", "b/2.jpg", "b/3.jpg"]
    table = read_table(b"file,class\n\n1.jpg,x\nb/1.jpg,y\na/2.jpg,z\n3.jpg\n", paths)
    assert table.labels == [None, "y", None, None]
    assert table.unmatched == [
        UnmatchedRow(3, "1.jpg", "several pictures have this name"),
        UnmatchedRow(5, "a/2.jpg", "no such picture"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"007.jpg,cat\nb.jpg,dog\n007.jpg,dog", "Rows 1 and 3 give set/007.jpg two classes"),
        (b"file,kind,place\n007.jpg,cat,home", "any of the columns “kind”, “place”"),
        (b"file,class,label\n007.jpg,cat,pet", "any of the columns “class”, “label”"),
        (b'file,class\n007.jpg,"cat\nb.jpg,dog\n', "Row 2 opens a quotation mark"),
        (b"file,class\nother.jpg,cat", "No row gives a class"),
        (b"007.jpg\nb.jpg", "needs a column of file names and a column of classes"),
        (b"", "needs a column"),
        (b"PK\3\4", "workbook"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(content, cause):
    with pytest.raises(CbirError, match=cause):
        read_table(content, PATHS)


def test_the_table_to_fill_in_holds_no_formula_and_reads_back():
    paths, labels = ["=1+1.jpg", "a,b.jpg", "c.jpg", "d\udce9.jpg"], ["@x", '"y"', None, "z"]
    written = write_table(paths, labels)
    assert b"\n'=1+1.jpg,'@x\r" in written
    assert read_table(written, paths).labels == labels


def test_classes_that_a_spreadsheet_would_convert_are_marked_as_text_and_read_back():
    labels = ["007", "7", "1e5", "March 1", "TRUE", "'69", "'tis", "#1"]
    paths = [f"#{number}.jpg" for number in range(len(labels))]
    written = write_table(paths, labels)
    assert b"\n'#0.jpg,'007\r" in written
    assert read_table(written, paths).labels == labels
    assert read_table(b"a.jpg,'tis", ["a.jpg"]).labels == ["'tis"]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    ("content", "limit"),
    [
        ("bytes(100_000_001)", "100 MB"),
        (r"b'a.jpg,b\n' * 2_000_001", "2,000,000 rows"),
        ("b'a.jpg,' * 10**6", "1,000 columns"),
    ],
)
def test_too_large_a_table_is_refused(content, limit):
    assert limit in outcome_under_caps(f"read_table({content}, ['a.jpg'])")


def classes(source):
    collection = (source if isinstance(source, Index) else Index(source)).build(())
    return [collection.labels[image] for image in collection.by_path]


@pytest.mark.parametrize("make", [make_folder, make_archive])
@pytest.mark.parametrize("name", ["Labels.CSV", "set/labels.csv", "set/my table.csv"])
def test_a_table_among_the_pictures_labels_them(make, name, tmp_path):
    files = {f"set/{n}.jpg": picture(n) for n in "abc"} | {name: b"a.jpg;x\nb.jpg;x\nc.jpg;y"}
    assert classes(make(tmp_path / "set.zip", files)) == ["x", "x", "y"]


@pytest.mark.parametrize(
    ("name", "content", "expected", "problem"),
    [
        ("labels.csv", b"1.jpg,x\n2.jpg,y", ["x", "y"], ""),
        ("noisy.csv", b"1.jpg,x\n2.jpg,x", ["a", "b"], ""),
        ("labels.csv", b"id,name\na,apple\nb,bean", ["a", "b"], "No column names"),
        ("labels.csv", b"1.jpg,x\n1.jpg,y", [None, None], "two classes"),
    ],
)
def test_only_a_fitting_labels_csv_outranks_folders(name, content, expected, problem, tmp_path):
    paths = ["a/1.jpg", "b/2.jpg"]
    found = open_dataset(make_folder(tmp_path, {name: content})).labelling(paths)
    assert found.labels == expected
    assert problem in found.problem if problem else found.problem is None


def test_any_fitting_table_outranks_numbering_like_wangs(tmp_path):
    dataset = open_dataset(make_folder(tmp_path, {"train.csv": b"0.jpg,x\n1.jpg,x"}))
    assert set(dataset.labels([f"{number}.jpg" for number in range(1000)])) == {"x", None}


def test_captions_are_not_classes(tmp_path):
    dataset = open_dataset(make_folder(tmp_path, {"captions.csv": b"1.jpg,A cat\n2.jpg,A dog"}))
    assert dataset.labels(["1.jpg", "2.jpg"]) == [None, None]


def test_attached_labels_reach_an_open_index_and_the_folder_by_path(tmp_path, caplog):
    before = snapshot(make_folder(tmp_path, ["a/1.jpg", "b/2.jpg"]))
    dataset = open_listed(add_dataset(tmp_path).key)
    index = Index(dataset)
    assert classes(index) == ["a", "b"]
    dataset.attach_labels(b"1.jpg,x\n3.jpg,y\n4.jpg,y")
    with pytest.raises(CbirError):
        dataset.attach_labels(b"nothing,fits")
    assert classes(index) == classes(tmp_path) == ["x", None]
    assert caplog.messages == [
        "labels.csv: 2 row(s) match no picture, and 1 picture(s) have no class."
    ]
    dataset.detach_labels()
    assert classes(index) == ["a", "b"]
    assert snapshot(tmp_path) == before
