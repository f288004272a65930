"""A tagger as it is stored: two ONNX graphs, a tokenizer and its settings."""

import math
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from sayso.mining.folders import MANIFEST, damaged, read_manifest, writing_model

METHOD = "tagger"
_FILES = ("spans.onnx", "details.onnx", "tokenizer.json")


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """From a span's support to its score, and which spans are findings.

    The score is logistic in the support's log-odds. A sentence whose chance of holding anything
    is under `screen` leaves the network early. `apart` has the kinds that are scored otherwise.
    """

    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    screen: float = 0.0
    apart: Mapping[str, "Scoring"] = field(default_factory=dict, hash=False)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Scoring":
        # Format 1 has no `apart`.
        apart = {kind: cls(**each) for kind, each in dict(stored).get("apart", {}).items()}
        return cls(**{**stored, "apart": apart})

    def of(self, kind: str) -> "Scoring":
        return self.apart.get(kind, self)

    def score(self, support: float) -> float:
        return _logistic(self.slope * log_odds(support) + self.intercept)

    def support(self, score: float) -> float:
        return _logistic((log_odds(score) - self.intercept) / self.slope)


@dataclass(frozen=True, kw_only=True)
class Model:
    spans_graph: bytes
    details_graph: bytes
    tokenizer: Tokenizer
    architecture: Mapping[str, Any]
    scoring: Scoring

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest = read_manifest(folder)
        try:
            scoring, architecture = Scoring.from_dict(manifest["scoring"]), manifest["architecture"]
            spans, details, tokenizer = (
                _read_intact(folder, file, manifest["checksums"][file]) for file in _FILES
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise damaged(folder, MANIFEST) from error
        return cls(
            spans_graph=spans,
            details_graph=details,
            tokenizer=Tokenizer.from_buffer(tokenizer),
            architecture=architecture,
            scoring=scoring,
        )

    def save(self, folder: Path) -> None:
        contents = self.spans_graph, self.details_graph, self.tokenizer.to_str().encode()
        files = dict(zip(_FILES, contents, strict=True))
        settings = {
            "architecture": self.architecture,
            "scoring": asdict(self.scoring),
            "checksums": {file: zlib.crc32(content) for file, content in files.items()},
        }
        with writing_model(folder, METHOD, settings) as draft:
            for file, content in files.items():
                (draft / file).write_bytes(content)


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance))


def _logistic(value: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / 2)


def _read_intact(folder: Path, file: str, checksum: int) -> bytes:
    path = folder / file
    if not path.is_file() or zlib.crc32(content := path.read_bytes()) != checksum:
        raise damaged(folder, file)
    return content
