"""The spaCy component: a miner that runs in a pipeline, and is saved and copied with it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.tokens import Doc

from sayso.integrations.models import miner_from, model_files, write_model_files
from sayso.integrations.spacy_spans import annotate
from sayso.mining.folders import BUNDLED
from sayso.mining.miner import Miner


class Component:
    """Fills `doc.spans[spans_key]`. The other arguments are those of `Miner`."""

    def __init__(self, model: str, spans_key: str, **options: Any) -> None:
        self.spans_key = spans_key
        self._model, self._options = model, options
        self._files: dict[str, bytes] = {}
        # A folder waits for the first text: in a saved pipeline it may be gone, and spaCy gives
        # the saved copy only after this call.
        if model in BUNDLED:
            self.miner = Miner(model, **options)

    @cached_property
    def miner(self) -> Miner:
        if self._files:
            return miner_from(self._files, **self._options)
        miner = Miner(self._model, **self._options)
        if self._model not in BUNDLED and Path(self._model).is_dir():
            # Read now, so that what is saved is what ran, even if the folder is trained again.
            self._files = model_files(Path(self._model))
        return miner

    def __call__(self, doc: Doc) -> Doc:
        return annotate(doc, self.miner(doc.text), self.spans_key)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """In input order. The miner sizes its own batches, by characters, and reads a few ahead
        to keep every core busy, so spaCy's `batch_size` has no part here.
        """
        waiting, ahead = tee(docs)
        for findings in self.miner.stream(doc.text for doc in ahead):
            yield annotate(next(waiting), findings, self.spans_key)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """The settings are in spaCy's config. A user's own model is copied in beside it."""
        write_model_files(self._own_model(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # Git and wheels drop the empty folder that a bundled model leaves.
        return self._use(model_files(Path(path)) if Path(path).is_dir() else {})

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._own_model()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._use(srsly.msgpack_loads(data))

    def __getstate__(self) -> dict[str, Any]:
        """A miner cannot be pickled, so each process that spaCy spawns loads its own."""
        self._own_model()
        return {name: value for name, value in vars(self).items() if name != "miner"}

    def _own_model(self) -> dict[str, bytes]:
        if not self._files:
            _ = self.miner
        return self._files

    def _use(self, files: dict[str, bytes]) -> Self:
        if files:
            self._files, self.miner = files, miner_from(files, **self._options)
        return self
