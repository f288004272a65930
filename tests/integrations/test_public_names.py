import subprocess
import sys

import pytest

import sayso
import sayso.analysis
import sayso.patterns
import sayso.report


def test_every_public_name_is_at_the_top():
    for package in (sayso.analysis, sayso.patterns, sayso.report):
        assert all(getattr(sayso, name) is getattr(package, name) for name in package.__all__)
    assert [getattr(sayso, name).__name__ for name in sayso.__all__] == sayso.__all__
    assert set(sayso.__all__) < set(dir(sayso))
    with pytest.raises(AttributeError, match="analyze"):
        _ = sayso.analyze


def test_names_load_no_library_before_they_are_used():
    code = (
        "import sys; from sayso import Miner, governing, mine_column, show;"
        "print(*{'numba', 'numpy', 'pandas', 'spacy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []
