import json
import subprocess
import sys

import pytest

EXTRAS = "scipy", "statsmodels", "sklearn", "matplotlib", "spacy", "torch", "gensim"


@pytest.fixture
def labels(tmp_path):
    """60 invented sentences. Chikersal's rule finds 20 of their 40 conditions, and nothing else."""
    records = []
    for number in range(60):
        text = ["If it is wet, fan {} stops", "Fan {} stops when cold", "Fan {} is loud"][
            number % 3
        ]
        text = text.format(number)
        extents = [[(0, 12)], [(len(text) - 9, len(text))], []][number % 3]
        spans = [{"start": start, "end": end, "label": "condition"} for start, end in extents]
        topic = "fans" if number < 45 else "more"
        records.append({"text": text, "lang": "en", "spans": spans, "topic": topic})
    path = tmp_path / "labels.jsonl"
    path.write_text("\n".join(map(json.dumps, records)) + "\n")
    return path


@pytest.fixture
def base_install(tmp_path):
    """Run the command line as if no extra were installed."""
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({EXTRAS})); import sayso.cli as c; c.main()"
    )

    def run(*arguments):
        command = [sys.executable, "-c", script, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    return run
