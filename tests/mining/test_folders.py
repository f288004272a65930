import json
import shutil

import pytest

from sayso import Miner, SaysoError
from sayso.mining.folders import BUNDLED, fingerprint_of
from sayso.mining.model import Model


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED["default"], tmp_path / "my model")


def test_the_bundled_models_fit_in_55_megabytes():
    assert sum(file.stat().st_size for each in BUNDLED.values() for file in each.iterdir()) <= 55e6


def test_a_damaged_file_is_named(folder):
    (folder / "spans.onnx").write_bytes(b"cut short")
    with pytest.raises(SaysoError, match=r"spans\.onnx is missing or damaged"):
        Miner(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "model.json").write_text(json.dumps({"format_version": 99, "method": "tagger"}))
    with pytest.raises(SaysoError, match="Upgrade"):
        Miner(folder)


def test_saving_again_keeps_the_users_own_files(folder):
    (folder / "notes.txt").write_text("mine")
    Model.load(folder).save(folder)
    assert (folder / "notes.txt").read_text() == "mine"
    assert Miner(folder)("Please add tabs.") == Miner()("Please add tabs.")


def test_saving_again_keeps_links_as_links_even_if_broken(folder, tmp_path):
    (tmp_path / "corpus").mkdir()
    (folder / "notes").mkdir()
    targets = {"data": "corpus", "labels.jsonl": "gone", "notes/old.txt": "gone"}
    for name, target in targets.items():
        (folder / name).symlink_to(tmp_path / target)
    Model.load(folder).save(folder)
    assert {name: (folder / name).readlink().name for name in targets} == targets


def test_saving_refuses_a_folder_that_is_not_a_model(folder, tmp_path):
    with pytest.raises(SaysoError, match="is not a model"):
        Model.load(folder).save(tmp_path)


@pytest.mark.parametrize(
    "manifest",
    ["", "[]", "[" * 100_000, '{"format_version": 1}', '{"format_version": 1, "method": []}'],
    ids=range(5),
)
def test_a_damaged_manifest_is_named(folder, manifest):
    (folder / "model.json").write_text(manifest)
    with pytest.raises(SaysoError, match=r"model\.json is missing or damaged"):
        Miner(folder)


def test_a_fingerprint_is_of_the_files_as_they_were_when_it_was_asked_for(folder):
    assert fingerprint_of(folder)() == fingerprint_of(BUNDLED["default"])()
    before = fingerprint_of(folder)
    (folder / "spans.onnx").write_bytes(b"another")
    assert len({before(), fingerprint_of(folder)(), fingerprint_of(BUNDLED["default"])()}) == 3
