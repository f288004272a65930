import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

GRID = Path(__file__).parents[3] / "benchmarks" / "conditions_paper.py"


def test_the_grid_trains_what_is_missing_and_prints_the_strata(invented, tmp_path):
    for module in ("torch", "gensim", "statsmodels", "en_core_web_sm"):
        pytest.importorskip(module)
    rows = [row | {"fold": n // 12, "split": "test"} for n, row in enumerate(invented(48))]
    (tmp_path / "conditions").mkdir()
    lines = "\n".join(map(json.dumps, rows)).encode()
    (tmp_path / "conditions/ciao-en.jsonl.gz").write_bytes(gzip.compress(lines))
    command = [sys.executable, GRID, tmp_path, tmp_path / "cells", "--languages", "en", "--bundled"]
    command += ["--variants", "condition-gru-gru-softmax", "condition-bigru-gru-softmax"]
    command += ["--epochs", "1", "--folds", "0", "2"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert "0 of 4 cells are done already" in run.stderr
    assert len(list((tmp_path / "cells").iterdir())) == 4
    assert "Held-out folds: 0, 2." in run.stdout
    # The invented sentences have no comma, so the rule finds nothing.
    (row, *_) = (line for line in run.stdout.splitlines() if line.startswith("| chikersal"))
    assert row.startswith("| chikersal | 0.59 / 0.") and row.endswith("/ 0.00 |")
    assert "The softmax variants, ranked by span_f1\n\nOver 2 blocks" in run.stdout
    assert "The winners and the baselines, ranked by tag_macro_f1\n\nOver 2 blocks" in run.stdout
