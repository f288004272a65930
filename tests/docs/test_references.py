"""The reference pages list what the code has, and nothing else."""

import inspect
import re
from dataclasses import fields
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

import sayso
from sayso.mining.finder import _BY_NAME
from sayso.mining.folders import BUNDLED

MODULE_BY_FORMAT = {
    "Model folder": "mining.folders",
    "Themes file": "analysis.edits",
    "Saved patterns": "patterns.stored",
    "Saved grammar": "patterns.stored",
    "Rule files": "methods.suggestions.rulefiles",
    "Label store": "labelling.store",
    "Findings in a spaCy Doc": "integrations.spacy_spans",
    "Saved progress": "mining.journal",
    "Kept folds": "evaluation.crossvalidation",
}
# Each is only ever read by the code that it ships with.
INTERNAL_FORMATS = {"analysis.vectors", "report.content"}


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


def named_in(rows):
    return [name for row in rows for name in quoted(row[0])]


def test_each_command_lists_exactly_its_options(pages, program):
    page = pages["docs/commands.md"]
    shared = [(row, row[1].split(", ")) for row in page.rows("Shared options")]
    listed, real = {}, {}
    for name, command in program.commands.items():
        rows = page.rows(name) + [row for row, commands in shared if name in commands]
        listed[name] = sorted(each.split()[0] for each in named_in(rows))
        options = (each for each in command.params if each.param_type_name == "option")
        # A switch that is on by default is listed by its negative.
        real[name] = sorted(flag for each in options for flag in each.secondary_opts or each.opts)
    assert listed == real
    assert {name for _, commands in shared for name in commands} <= real.keys()


def test_the_models_are_those_that_load_by_name(pages):
    assert set(named_in(pages["docs/commands.md"].rows("Models"))) == {*BUNDLED, *_BY_NAME}


def test_the_api_lists_exactly_the_public_names(pages):
    entries = named_in(pages["docs/api.md"].rows())
    assert {re.split(r"[.(]", entry)[0] for entry in entries} == set(sayso.__all__)


def bare_signature(function):
    parameters = [
        each.replace(annotation=each.empty, default=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters))


def test_the_api_gives_each_call_its_parameters(pages):
    calls = [entry for entry in named_in(pages["docs/api.md"].rows()) if "(" in entry]
    names = [call.partition("(")[0] for call in calls]
    real = [name + bare_signature(reduce(getattr, name.split("."), sayso)) for name in names]
    assert calls and calls == real


@pytest.mark.parametrize("name", ["Analysis", "Section", "Theme", "Quote", "Governed"])
def test_a_record_has_the_attributes_that_the_api_gives_it(pages, name):
    (contract,) = (row[1] for row in pages["docs/api.md"].rows() if row[0] == f"`{name}`")
    record = getattr(sayso, name)
    assert set(quoted(contract)) - {*dir(record), *inspect.get_annotations(record)} == set()


@pytest.mark.parametrize(
    ("name", "heading", "record"),
    [("formats", "Findings", "Finding"), ("why", "Records", "Answer")],
)
def test_a_record_lists_exactly_its_fields(pages, name, heading, record):
    listed = named_in(pages[f"docs/{name}.md"].rows(heading))
    assert sorted(listed) == sorted(each.name for each in fields(getattr(sayso, record)))


def test_every_stored_format_is_listed_with_its_version(pages):
    rows = pages["docs/formats.md"].rows("Stored formats")
    assert {re.match(r"\[(.+?)]", row[0])[1]: int(row[1]) for row in rows} == {
        name: import_module(f"sayso.{module}").FORMAT_VERSION
        for name, module in MODULE_BY_FORMAT.items()
    }
    root = Path(sayso.__file__).parent
    versioned = {
        ".".join(path.relative_to(root).with_suffix("").parts)
        for path in root.rglob("*.py")
        if b"\nFORMAT_VERSION = " in path.read_bytes()
    }
    assert versioned == {*MODULE_BY_FORMAT.values(), *INTERNAL_FORMATS}


def test_the_architecture_lists_exactly_the_packages(pages):
    rows = [row[1:] for row in pages["docs/architecture.md"].rows() if row[0].isdigit()]
    parts = Path(sayso.__file__).parent.glob("[!_]*")
    real = [each.name for each in parts if each.is_dir() or each.suffix == ".py"]
    assert sorted(name.rstrip("/") for name in named_in(rows)) == sorted(real)
