import pytest

from cbir.datasets import open_dataset, walk
from cbir.datasets.layouts import layout_labels, wang_labels
from tests.datasets.making import make_archive, make_folder, picture

LAYOUTS = {
    "flat": {"": None},
    "flat in a wrapper": {"photos/2024": None},
    "classes": {"cats": "cats", "dogs": "dogs", "": None},
    "wrapper": {"set/cats": "cats", "set/dogs": "dogs", "set": None, "": None},
    "one class among others": {"cats": "cats", "": None},
    "nested": {"pets/cats": "pets/cats", "wild/cats": "wild/cats", "pets": "pets"},
    "splits": {"w/Train/cats": "cats", "w/val/cats": "cats", "w/val/dogs": "dogs", "w/test": None},
    "one split": {"train/cats": "cats", "train/dogs": "dogs"},
    "splits alone": {"train2017": None, "val2017": None},
    "splits below": {"cats/train": "cats", "cats/test": "cats", "dogs/train": "dogs"},
    "doubled splits": {"seg_train/seg_train/sea": "sea", "seg_test/seg_test/ice": "ice"},
    "a folder in every class": {"train/a/images": "a", "train/b/images": "b", "val/images": None},
    "a class named train": {"train": "train", "bus": "bus", "steam train": "steam train"},
    "a class named train in splits": {"train/train": "train", "val/train": "train", "val/a": "a"},
    "accents as macOS stores them": {"cafe\u0301": "café", "café": "café", "茶": "茶"},
    "imagenette": {"i/train/n01440764": "tench", "i/val/n03445777": "golf ball"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_folders_give_classes(layout):
    folders = LAYOUTS[layout]
    paths = [f"{folder}/1.jpg".lstrip("/") for folder in folders]
    assert layout_labels(paths) == list(folders.values())


@pytest.mark.parametrize("archived", [False, True])
def test_the_wang_set_gets_its_ten_classes(archived, tmp_path):
    names = [f"{'image.orig/' * archived}{number}.jpg" for number in range(1000)]
    make = make_archive if archived else make_folder
    dataset = open_dataset(make(tmp_path / "test1.tar", dict.fromkeys(names, picture())))
    paths = [path for path in walk(dataset.root).paths if path != names[500]]  # as if damaged
    label = dict(zip(paths, dataset.labels(paths), strict=True))
    assert len(set(label.values())) == 10
    assert [label[names[n]] for n in (0, 99, 100, 999)] == ["people", "people", "beach", "food"]


def test_wang_classes_agree_with_the_real_folders(corel900):
    label = wang_labels([f"{number}.jpg" for number in range(1000)])
    assert {label[int(f.stem)] == f.parent.name for f in corel900.glob("*/*.jpg")} == {True}


@pytest.mark.parametrize("numbers", [range(999), range(1, 1001), range(1001)])
def test_other_numbered_folders_are_not_taken_for_wang(numbers):
    assert wang_labels([f"{number}.jpg" for number in numbers]) is None
