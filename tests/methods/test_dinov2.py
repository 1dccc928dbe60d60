"""On the real model. CI downloads it; elsewhere these skip until `cbir download` has run."""

import os
import socket

import numpy as np
import pytest
from skimage import data

import cbir
from cbir.alterations import alter
from cbir.errors import CbirError, MethodError
from cbir.methods import dinov2
from cbir.methods.dinov2 import Dinov2


@pytest.fixture(scope="module")
def method():
    if os.environ.get("CI"):
        Dinov2.download()
    if obstacle := Dinov2().unavailable():
        pytest.skip(obstacle)
    return Dinov2()


@pytest.fixture
def connections(monkeypatch):
    """Every attempt to reach the network is recorded, and fails."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("no network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return attempts


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """Hugging Face's client, with an empty cache."""
    pytest.importorskip("transformers")
    client = pytest.importorskip("huggingface_hub")
    monkeypatch.setattr(client.constants, "HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
    return client


def test_it_loads_offline_and_equals_the_models_own_pipeline(method, connections):
    import torch
    import transformers

    dinov2._network.cache_clear()
    found = method.extract(data.chelsea())
    folder = Dinov2.download()
    assert not connections

    prepare = transformers.BitImageProcessorPil(
        size={"shortest_edge": 256},
        crop_size=224,
        image_mean=[0.485, 0.456, 0.406],
        image_std=[0.229, 0.224, 0.225],
    )
    with torch.inference_mode():
        model = transformers.AutoModel.from_pretrained(folder)
        expected = model(**prepare(data.chelsea(), return_tensors="pt")).pooler_output[0].numpy()
    assert found.shape == (384,)
    assert method.distance(found, expected) < 0.01


def test_it_keeps_the_contract(method):
    cbir.check_method(method)


def test_it_finds_a_recoloured_cat_where_colour_finds_coffee(method):
    pictures = data.chelsea(), alter(data.chelsea(), "hue:150,mirror:1"), data.coffee()

    def prefers_the_cat(ranker):
        cat, recolored, coffee = map(ranker.extract, pictures)
        return ranker.distance(cat, recolored) < ranker.distance(cat, coffee)

    assert prefers_the_cat(method)
    assert not prefers_the_cat(cbir.method("color_histogram"))


def test_a_picture_matches_itself_patch_for_patch(method):
    matches = method.explain(data.chelsea(), data.chelsea()).panels[0]
    assert len(matches.pairs) == 12
    assert np.array_equal(*matches.pairs.T)


def test_without_the_model_nothing_is_fetched_and_the_message_says_how(hub, connections, folder):
    assert Dinov2.can_download()
    with pytest.raises(MethodError, match="cbir download"):
        cbir.Index(folder).search("red/000.png", "dinov2")
    with pytest.raises(CbirError, match="cbir download"):
        Dinov2().extract(data.chelsea())
    assert not connections


def test_a_failed_download_says_so(hub, monkeypatch):
    def broken(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr(hub, "hf_hub_download", broken)
    with pytest.raises(CbirError, match="Check the connection"):
        Dinov2.download()
    assert Dinov2.can_download()


def test_without_the_extra_the_message_says_how(monkeypatch):
    monkeypatch.setattr(dinov2, "_PACKAGES", ("a_package_that_is_not_installed",))
    assert "[deep]" in Dinov2().unavailable()
    assert not Dinov2.can_download()
    with pytest.raises(CbirError, match=r"\[deep\]"):
        Dinov2.download()
