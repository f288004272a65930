import json
import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


class Run:
    def __init__(self, finished):
        self.code = finished.returncode
        self.out = finished.stdout.decode()
        self.err = finished.stderr.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def sayso(tmp_path):
    """Run the command line in a fresh folder, as a user would. No run may end in a traceback."""

    def run(*arguments, stdin=b"", fails=False):
        command = [sys.executable, "-m", "sayso", *map(str, arguments)]
        result = Run(
            subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, timeout=300)
        )
        assert "Traceback" not in result.err, result.err
        assert (result.code != 0) == fails, result.err
        return result

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips((yield))


def _without_skips(report):
    """Continuous integration installs everything, so there a skipped test is a fault."""
    if report.skipped and os.environ.get("SAYSO_FORBID_SKIPS"):
        report.outcome = "failed"
    return report
