import copy
import json
import random

import pytest
import torch

from sayso import Miner, SaysoError
from sayso.mining.folders import BUNDLED
from sayso.mining.model import Model, Scoring
from sayso.mining.runtime import Runtime
from sayso.records import KINDS, Label, LabelledSentence
from sayso.training import loop
from sayso.training.distil import soft_labels
from sayso.training.encoder import Architecture
from sayso.training.examples import make_examples
from sayso.training.export import to_model, to_network
from sayso.training.finetune import completed
from sayso.training.network import Network
from sayso.training.splits import split_labels

MODEL = Model.load(BUNDLED["default"])
THINGS = ["tabs", "maps", "fonts", "alarms", "folders", "filters", "charts", "labels"]
PLACES = ["menu", "sidebar", "header", "footer", "editor"]


def tiny_network(layers="RT", width=32):
    torch.manual_seed(0)
    size = MODEL.tokenizer.get_vocab_size()
    return Network(
        Architecture(
            vocabulary=size,
            width=width,
            layers=layers,
            heads=2,
            feedforward=2 * width,
            positions=128,
            screen_after=1,
        )
    )


def house_style():
    """Invented labels that the bundled models would not give: here "X lacks Y" asks for Y."""
    rows = []
    for thing in THINGS:
        for place in PLACES:
            text = f"The {place} lacks {thing}."
            span = {"start": text.index(thing), "end": len(text) - 1, "label": "suggestion"}
            rows.append({"text": text, "lang": "en", "spans": [span | {"type": "request"}]})
            rows.append({"text": f"The {place} has nice {thing}.", "lang": "en", "spans": []})
    return rows


def labelled(text, *labels, **fields):
    return LabelledSentence(id=text, text=text, lang="en", labels=labels, **fields)


@pytest.mark.parametrize("layers", ["RR", "TT"])
def test_the_onnx_graph_agrees_with_pytorch(layers):
    network = tiny_network(layers, width=256)
    torch.nn.init.constant_(network.spans.marks.bias, 0.0)
    ids = [MODEL.tokenizer.encode("it leaks if you tip it").ids]
    with torch.no_grad():
        logits = network(torch.tensor(ids), torch.ones(1, len(ids[0]), dtype=torch.bool))
    chances = logits.start.sigmoid()[0, ..., None] * logits.end[0, ..., :-1].softmax(-1)
    reading = Runtime(to_model(network, MODEL.tokenizer, Scoring())).read(ids, [0.5] * 3)[0]
    assert len(reading.candidates) == 3
    for kind, candidates in reading.candidates.items():
        for first, last, chance in candidates:
            assert chance == pytest.approx(chances[kind, first, last].item(), abs=0.01)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_shipped_model_loads_for_training_and_exports_unchanged(name):
    model = Model.load(BUNDLED[name])
    again = to_model(to_network(model), model.tokenizer, model.scoring)
    texts = ["Please add tabs because it is slow when I scroll."]
    before, after = (
        soft_labels(to_network(each), each.tokenizer, texts)[0] for each in (model, again)
    )
    assert sum(label.chance for label in before) > 2
    assert [label.chance for label in after] == pytest.approx(
        [each.chance for each in before], abs=0.01
    )


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    sentences = [labelled(f"add {thing}", Label("suggestion", 4, 8, "request")) for thing in THINGS]
    examples = make_examples(MODEL.tokenizer, sentences)
    schedule = loop.Schedule(epochs=2, encoder_rate=1e-3, pieces_per_batch=20, dropout=0.1)
    unbroken = tiny_network()
    stopped, resumed = copy.deepcopy(unbroken), copy.deepcopy(unbroken)
    loop.fit(unbroken, examples, schedule)

    def stop(done, total):
        if done == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        loop.fit(stopped, examples, schedule, checkpoint=tmp_path / "c", progress=stop)
    steps = []
    loop.fit(
        resumed,
        examples,
        schedule,
        checkpoint=tmp_path / "c",
        progress=lambda *at: steps.append(at[0]),
    )
    assert steps[0] == 4
    assert all(map(torch.equal, unbroken.parameters(), resumed.parameters()))


def test_beliefs_fill_in_only_where_the_labels_are_silent():
    marked, believed = Label("condition", 0, 4), (Label("condition", 5, 9), Label("reason", 0, 9))
    sentence = labelled("abcd efgh", marked, complete=frozenset({"condition"}))
    assert completed(sentence, believed, KINDS).labels == (marked, believed[1])
    assert completed(sentence, believed, ()).labels == (marked,)


def test_a_verdict_makes_the_likeliest_span_sure_or_removes_them_all():
    believed = (Label("reason", 0, 4, chance=0.1), Label("reason", 0, 9, chance=0.3))
    yes, no = (
        completed(
            labelled("abcd efgh", complete=frozenset(), verdicts={"reason": holds}), believed, ()
        )
        for holds in (True, False)
    )
    assert yes.labels == (Label("reason", 0, 9),)
    assert no.labels == ()


def test_a_repeated_sentence_is_never_in_both_train_and_dev():
    sentences = [labelled(f"add {number}", Label("suggestion", 0, 3)) for number in range(50)] * 2
    train, dev, _ = split_labels(random.Random(0).sample(sentences, 100))
    assert (len(train), len(dev)) == (80, 20)
    assert not {each.text for each in train} & {each.text for each in dev}


def test_too_few_labels_are_refused():
    with pytest.raises(SaysoError, match="at least 20"):
        split_labels([labelled("add tabs", Label("suggestion", 0, 8))] * 5)


def test_train_learns_a_house_style_and_keeps_the_other_kinds(sayso, tmp_path):
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, house_style())))
    run = sayso("train", "labels.jsonl", "-o", "mine", "--epochs", 8)
    assert "before" in run.out
    text = "The toolbar lacks icons. It crashes when I rotate it."
    assert [each.text for each in Miner()(text)] == ["when I rotate it"]
    assert [each.text for each in Miner(tmp_path / "mine")(text)] == ["icons", "when I rotate it"]
    before, after = sayso(
        "evaluate", "labels.jsonl", "--model", "default", "--model", "mine"
    ).records
    assert before["span_f1"] < 0.5 < 0.9 < after["span_f1"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["labels.jsonl", "mine"]
