"""The manifest that every saved model's folder has, whatever its method."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.files.atomic import check_permitted, replacing

MANIFEST = "model.json"
FORMAT_VERSION = 2
BUNDLED = {name: Path(__file__).parent / "weights" / name for name in ("default", "accurate")}


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest, which has at least `format_version` and `method`."""
    if not (folder / MANIFEST).is_file():
        raise SaysoError(f"{folder} has no {MANIFEST}. Give a folder that `sayso train` wrote.")
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        newer = manifest["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(folder, MANIFEST) from error
    if newer:
        raise SaysoError(
            f"{folder} is in model format {manifest['format_version']}, and this release reads up "
            f"to {FORMAT_VERSION}. Upgrade sayso."
        )
    if not isinstance(manifest.get("method"), str):
        raise damaged(folder, MANIFEST)
    return manifest


def fingerprint_of(folder: Path) -> Callable[[], str]:
    """A function for the digest of the files as they are now, which reads them only if called.

    If they have changed by then, its answer matches no other.
    """

    def stamps() -> dict[Path, int]:
        files = (each for each in sorted(folder.glob("[!.]*")) if each.is_file())
        return {each: each.stat().st_mtime_ns for each in files}

    def fingerprint() -> str:
        digest = hashlib.sha256(b"" if stamps() == earlier else os.urandom(16))
        for path in stamps():
            with path.open("rb") as file:
                digest.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    earlier = stamps()
    return fingerprint


def damaged(folder: Path, file: str) -> SaysoError:
    return SaysoError(f"{folder / file} is missing or damaged. Copy or train the model again.")


def check_replaceable(folder: Path) -> None:
    """Refuse a destination that is read-only, or holds anything but an earlier model."""
    if folder.is_file() or (
        folder.is_dir() and any(folder.iterdir()) and not (folder / MANIFEST).exists()
    ):
        raise SaysoError(f"{folder} exists and is not a model. Choose a new or empty folder.")
    check_permitted(folder)


@contextmanager
def writing_model(folder: Path, method: str, settings: Mapping[str, Any]) -> Iterator[Path]:
    """Give a folder, with its manifest written, that becomes `folder` if the block succeeds."""
    check_replaceable(folder)
    with replacing(folder) as draft:
        draft.mkdir()
        manifest = {"format_version": FORMAT_VERSION, "method": method, **settings}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        yield draft
        if folder.is_dir():
            _keep_other_files(folder, draft)


def _keep_other_files(folder: Path, draft: Path) -> None:
    """Users keep notes and labels beside a model, and training again must not lose them."""
    for entry in folder.iterdir():
        if (copy := draft / entry.name).exists():
            continue
        if entry.is_dir() and not entry.is_symlink():
            shutil.copytree(entry, copy, symlinks=True)
        else:
            shutil.copy2(entry, copy, follow_symlinks=False)
