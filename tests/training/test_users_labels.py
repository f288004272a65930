import json
import shutil

import torch
from safetensors.torch import save_file

from sayso import Miner
from sayso.mining.folders import BUNDLED
from sayso.mining.model import Model, Scoring
from sayso.records import LabelledSentence
from sayso.training.calibrate import calibrate
from sayso.training.splits import split_labels

MODEL = Model.load(BUNDLED["default"])
THINGS = ["tabs", "maps", "fonts", "alarms", "folders", "filters", "charts", "labels"]
PLACES = ["menu", "sidebar", "header", "footer", "editor"]
ROWS = [
    (f"The {place} {verb} {thing}.", holds)
    for thing in THINGS
    for place in PLACES
    for verb, holds in (("lacks", 1), ("has", 0))
]


def write_table(path, rows):
    path.write_text("text,label\n" + "".join(f"{text},{holds}\n" for text, holds in rows))


def judged(text, holds, **fields):
    fields |= {"complete": frozenset(), "verdicts": {"suggestion": bool(holds)}}
    return LabelledSentence(id=text, text=text, lang="en", **fields)


def write_encoder(folder, width=32):
    """A one-layer BERT with random weights, as the Hugging Face hub lays it out."""
    folder.mkdir()
    torch.manual_seed(0)
    tables = {"word": MODEL.tokenizer.get_vocab_size(), "position": 128, "token_type": 2}
    weights = {
        f"embeddings.{x}_embeddings.weight": torch.randn(n, width) for x, n in tables.items()
    }
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = [f"encoder.layer.0.{part}.LayerNorm" for part in ("attention.output", "output")]
    matrices = {f"encoder.layer.0.{name}": torch.randn(width, width) / 10 for name in dense}
    matrices |= {name: torch.ones(width) for name in ("embeddings.LayerNorm", *norms)}
    for name, matrix in matrices.items():
        weights |= {f"{name}.weight": matrix, f"{name}.bias": torch.zeros(width)}
    save_file(
        {f"bert.{name}": each for name, each in weights.items()}, folder / "model.safetensors"
    )
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2}
    config |= {"hidden_size": width, "intermediate_size": width, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config))
    MODEL.tokenizer.save(str(folder / "tokenizer.json"))


def test_an_encoder_learns_from_a_table_of_zeros_and_ones(sayso, tmp_path):
    write_encoder(tmp_path / "encoder")
    write_table(tmp_path / "labels.csv", ROWS)
    options = "--kind", "suggestion", "--from", "encoder", "--epochs", 60, "--rate", 0.003
    sayso("train", "labels.csv", "-o", "model", *options)
    miner = Miner(tmp_path / "model", lang="en")
    assert [each.kind for each in miner("The menu lacks maps.")] == ["suggestion"]
    assert miner("The menu has maps.") == []


def test_a_few_contradictions_are_named_and_many_are_refused(sayso, tmp_path):
    command = "train", "labels.csv", "-o", "model", "--kind", "suggestion", "--epochs", 1
    write_table(tmp_path / "labels.csv", ROWS + [(text, 1 - holds) for text, holds in ROWS])
    assert "contradict each other on 80 of 80" in sayso(*command, fails=True).err
    assert not (tmp_path / "model").exists()
    write_table(tmp_path / "labels.csv", [*ROWS, (ROWS[0][0].upper(), 0)])
    assert "row 1 has a suggestion and row 81 has none" in sayso(*command).err


def test_labels_that_are_all_ones_are_refused(sayso, tmp_path):
    write_table(tmp_path / "labels.csv", [(text, 1) for text, _ in ROWS])
    run = sayso("train", "labels.csv", "-o", "model", "--kind", "reason", fails=True)
    assert "Add some labelled 0" in run.err


def test_a_separate_dev_file_replaces_the_held_out_splits_and_is_not_learnt():
    sentences = [judged(*row) for row in ROWS[:-1]] + [judged(*ROWS[-1], split="dev")]
    dev = [judged(text.lower(), holds) for text, holds in ROWS[:4]]
    assert split_labels(sentences, dev=dev) == (sentences[4:-1], dev, [])


def test_a_kind_that_dev_does_not_judge_keeps_its_scores(tmp_path):
    calibrate(MODEL, [judged(f"Please add {thing}.", 0) for thing in THINGS]).save(tmp_path / "m")
    text = "Please add tabs. It crashes when I rotate it."
    before, after = (Miner(each, min_score=0.01)(text) for each in ("default", tmp_path / "m"))
    assert [each.kind for each in after] == ["suggestion", "condition"]
    assert after[0].score < before[0].score - 0.2
    assert after[1].score == before[1].score


def test_a_lower_prevalence_lowers_the_scores():
    dev = [judged(f"Please add {thing}.", holds) for thing in THINGS for holds in (0, 1)] * 10
    balanced, rare = (calibrate(MODEL, dev, share).scoring.score(0.99) for share in (None, 0.1))
    assert rare < 0.25 < 0.45 < balanced


def test_a_model_in_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(BUNDLED["default"], tmp_path / "old")
    manifest = json.loads((folder / "model.json").read_text())
    scoring = {"slope": 0.7, "intercept": -0.1, "threshold": 0.4, "screen": 0.02}
    old = manifest | {"format_version": 1, "scoring": scoring}
    (folder / "model.json").write_text(json.dumps(old))
    assert Model.load(folder).scoring == Scoring(**scoring)
    assert [each.text for each in Miner(folder)("It crashes when I rotate it.")] == [
        "when I rotate it"
    ]
