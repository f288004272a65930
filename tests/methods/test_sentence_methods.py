"""Training, saving and mining with the methods that learn from whole sentences."""

import json
import shutil
from dataclasses import replace

import pytest

from sayso import Miner, SaysoError
from sayso.methods import parsing
from sayso.records import LabelledSentence
from sayso.training.methods import Job, train

THINGS = ["kettle", "lamp", "router", "chair", "printer", "heater", "fridge", "radio"]
# For each method, its kind, a sentence that holds one and a sentence that does not.
CASES = {
    "suggestion-odds": ("suggestion", "My dream is a red {}.", "The {} broke."),
    "suggestion-hybrid": ("suggestion", "My dream is a red {}.", "The {} broke."),
    "why-logitboost": ("reason", "I left because the {} broke.", "I saw the {}."),
    "why-causative": ("reason", "The {} caused the mess.", "The {} hid the mess."),
}


def job_for(method, folder):
    kind, yes, no = CASES[method]
    rows = [
        LabelledSentence(id="1", text=text.format(thing), lang="en", verdicts={kind: text == yes})
        for thing in THINGS
        for text in (yes, no)
    ]
    return Job(train=rows[:12], dev=rows[12:], folder=folder)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    for method in CASES:
        train(job_for(method, root / method), method)
    return root


@pytest.mark.parametrize(
    ("method", "evidence"),
    [
        ("suggestion-odds", "token 4-gram"),
        ("suggestion-hybrid", "syntactic n-gram"),
        ("why-logitboost", '"because" +'),
        ("why-causative", '"any causative" +'),
    ],
)
def test_a_saved_model_finds_sentences_and_says_why(models, method, evidence):
    kind, yes, no = CASES[method]
    first, second = no.format("door"), yes.format("door")
    (finding,) = Miner(models / method, lang="en")(f"{first} {second}")
    assert (finding.kind, finding.type, finding.text) == (kind, None, second)
    assert finding.start == len(first) + 1
    assert 0.5 < finding.score <= 1
    assert evidence in finding.evidence


@pytest.mark.parametrize("method", CASES)
def test_blank_odd_and_long_texts_are_survived_by_any_number_of_workers(models, method):
    texts = ["", "\ud800 a", "x" * 1000, "a " + ", " * 400, "<b></b>x", CASES[method][1]] * 3
    one, many = (list(Miner(models / method, lang="en", workers=n).stream(texts)) for n in (1, 3))
    assert one == many
    assert one[-1]
    assert Miner(models / method)("") == []


def test_the_hybrid_is_the_union_of_rules_and_syntax(models):
    text = "Please add tabs. My dream is a red door. The door broke."
    found = Miner(models / "suggestion-hybrid")(text)
    assert [finding.evidence.split()[0] for finding in found] == ["rule", "odds"]
    assert len(Miner("suggestion-rules")(text)) == 1


def test_training_again_gives_the_same_files(models, tmp_path):
    train(job_for("suggestion-odds", tmp_path), "suggestion-odds")
    for file in (models / "suggestion-odds").iterdir():
        assert file.read_bytes() == (tmp_path / file.name).read_bytes()


@pytest.mark.parametrize("method", ["suggestion-odds", "why-logitboost"])
def test_a_damaged_model_is_named(models, tmp_path, method):
    weights = shutil.copytree(models / method, tmp_path / "model") / "weights.json.gz"
    weights.write_bytes(weights.read_bytes()[:-20])
    with pytest.raises(SaysoError, match=r"weights\.json\.gz is missing or damaged"):
        Miner(tmp_path / "model")


def test_training_refuses_what_it_cannot_use(tmp_path):
    job = job_for("suggestion-odds", tmp_path / "model")
    spanish = [replace(row, lang="es") for row in job.train]
    with pytest.raises(SaysoError, match="0 do not"):
        train(replace(job, train=job.train[::2]), "suggestion-odds")
    with pytest.raises(SaysoError, match="--epochs"):
        train(replace(job, epochs=3), "suggestion-odds")
    with pytest.raises(SaysoError, match="--from"):
        train(replace(job, start="accurate"), "suggestion-odds")
    assert not job.folder.exists()
    with pytest.warns(UserWarning, match="only English: left out 12 of the 24"):
        train(replace(job, train=[*job.train, *spanish]), "suggestion-odds")


def test_a_missing_spacy_model_is_answered_with_its_command():
    with pytest.raises(SaysoError, match="python -m spacy download en_core_web_absent"):
        parsing.Parser("en_core_web_absent", [])


def test_the_parser_forgets_words_and_parses_the_same(monkeypatch):
    parser = parsing.parser(lemmas=False, dependencies=False)
    before = list(parser(["Zyxt froms are here.", "It broke."]))
    monkeypatch.setattr(parsing, "_MOST_STRINGS", 0)
    assert list(parser(["It broke."])) == before[1:]
    assert "Zyxt" not in parser._pipeline.vocab.strings


def test_the_command_line_trains_and_evaluates(sayso, tmp_path):
    _, yes, no = CASES["why-logitboost"]
    rows = [
        {"text": text.format(f"{age} {thing}"), "reason": int(text == yes)}
        for age in ("old", "new")
        for thing in THINGS
        for text in (yes, no)
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "--method why-logitboost" in sayso("mine", "--model", "why-logitboost", fails=True).err
    sayso("train", "labels.jsonl", "--method", "why-logitboost", "-o", "why")
    (row,) = sayso("evaluate", "labels.jsonl", "--model", "why").records
    assert row["sentence_f1"] == 1
