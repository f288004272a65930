"""Imports flow one way, towards records.py. Those inside functions and for typing count too."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import sayso

# A module may import from its own part and from parts on earlier lines, but not from others on its
# line. It belongs to the longest name that fits it.
LAYERS = [
    "records errors",
    "text",
    "files methods.conditions.variants",
    "mining",
    "evaluation patterns analysis",
    "training report labelling",
    "methods integrations",
    "evaluation.crossvalidation evaluation.description",
    "evaluation.harness",
    "cli __init__",
    "__main__",
]
LAYER_OF = {f"sayso.{part}": n for n, line in enumerate(LAYERS) for part in line.split()}


def within(module, names):
    """The longest of `names` that is the module or holds it."""
    return max((name for name in names if f"{module}.".startswith(f"{name}.")), key=len, default="")


def imported_by(source, package):
    """`import sayso` is left out: it loads nothing, and is there for the version."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names if each.name.startswith("sayso."))
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{base}.{each.name}" for each in node.names)
            yield from (
                name for name in names if within(name, ["sayso"]) and "__version__" not in name
            )


def is_allowed(module, imported):
    own, other = within(module, LAYER_OF), within(imported, LAYER_OF)
    return bool(own and other) and (own == other or LAYER_OF[other] < LAYER_OF[own])


@pytest.fixture(scope="module")
def imports():
    root = Path(sayso.__file__).parent
    found = {}
    for path in root.rglob("*.py"):
        module = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        found[module] = set(imported_by(path.read_bytes(), module.rpartition(".")[0]))
    assert "sayso.records.Span" in found["sayso.text.sentences"]
    return found


def test_imports_point_to_earlier_layers(imports):
    pairs = ((module, each) for module, names in imports.items() for each in names)
    assert sorted(pair for pair in pairs if not is_allowed(*pair)) == []


def test_no_modules_import_each_other_in_a_circle(imports):
    modules = {name.removesuffix(".__init__"): names for name, names in imports.items()}
    graph = {name: {within(each, modules) for each in modules[name]} - {name} for name in modules}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("sayso.records") < order.index("sayso.mining.miner")


@pytest.mark.parametrize(
    "source",
    [
        "import sayso.cli.mine",
        "from sayso import Miner",
        "from ..report import page",
        "def later():\n    from sayso.patterns.tokens import words_of",
    ],
)
def test_an_import_the_wrong_way_is_noticed(source):
    (name,) = imported_by(source, "sayso.analysis")
    assert not is_allowed("sayso.analysis.study", name)
