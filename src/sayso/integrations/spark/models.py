"""Getting a model to the executors, and loading it once in each Python worker."""

import hashlib
import os
import pickle
import tempfile
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from pyspark import Broadcast, SparkContext

from sayso.integrations.models import model_files, write_model_files
from sayso.integrations.spark.driver import log_in_worker
from sayso.mining.finder import Finder, load_finder
from sayso.mining.folders import BUNDLED


@dataclass(frozen=True)
class ShippedModel:
    """A built-in model's name, or a folder's files. Two with the same contents are equal."""

    name: str
    digest: str = ""
    files: Broadcast[dict[str, bytes]] | None = field(default=None, compare=False)


def ship(model: str | Path, context: SparkContext) -> ShippedModel:
    """A folder is read now: it need not be on the executors, or outlast this call."""
    if model in BUNDLED or not Path(model).is_dir():
        return ShippedModel(str(model))
    files = model_files(Path(model))
    digest = hashlib.sha256(pickle.dumps(files)).hexdigest()
    return ShippedModel(str(model), digest, context.broadcast(files))


# Spark keeps a worker for task after task, and a notebook may go back and forth between models.
@lru_cache(maxsize=4)
def finder_in_worker(model: ShippedModel, min_score: float | None) -> Finder:
    # Else the tokenizer starts a thread for each of the machine's cores, in every worker.
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    log_in_worker(f"loading {model.name}")
    if model.files is None:
        return load_finder(model.name, min_score=min_score)
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        write_model_files(model.files.value, Path(folder))
        return load_finder(Path(folder), min_score=min_score)
