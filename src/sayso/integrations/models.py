"""A user's model as a few named files, to travel to another process or into another's folder."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sayso.mining.folders import MANIFEST, read_manifest
from sayso.mining.miner import Miner

# What the methods keep. A tagger's manifest lists its own files, under their checksums.
_METHOD_FILES = ("lexicon.txt", "rules.txt", "vocabulary.json", "weights.json.gz", "weights.npz")


def model_files(folder: Path) -> dict[str, bytes]:
    """What it takes to load the model, without the labels and notes that users keep beside it."""
    listed = read_manifest(folder).get("checksums", ()) if (folder / MANIFEST).exists() else ()
    wanted = {MANIFEST, *_METHOD_FILES, *listed}
    return {
        path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.name in wanted
    }


def write_model_files(files: Mapping[str, bytes], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / Path(name).name).write_bytes(content)


def miner_from(files: Mapping[str, bytes], **options: Any) -> Miner:
    """A miner for what `model_files` gave, with the options of `Miner`."""
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        write_model_files(files, Path(folder))
        return Miner(Path(folder), **options)
