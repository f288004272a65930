import json
import random
import shutil

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("gensim")

from sayso import Miner, SaysoError  # noqa: E402
from sayso.evaluation.scoring import evaluate  # noqa: E402
from sayso.files.labelled import read_labelled  # noqa: E402
from sayso.methods.conditions import fitting, network, neural  # noqa: E402
from sayso.methods.conditions.embeddings import embed  # noqa: E402
from sayso.methods.conditions.variants import VARIANTS, Variant  # noqa: E402
from sayso.mining.finder import load_finder  # noqa: E402
from sayso.training.methods import Job, train  # noqa: E402

CPU = torch.device("cpu")
METHOD = "condition-gru-gru-softmax"


@pytest.fixture(scope="module")
def sentences(invented, tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "labels.jsonl"
    path.write_text("\n".join(map(json.dumps, invented(400))))
    return read_labelled(path)


@pytest.fixture(scope="module")
def folder(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "model"
    train(Job(train=sentences[:320], dev=sentences[320:360], folder=folder, epochs=30), METHOD)
    return folder


def test_it_learns_conditions_at_either_end(folder, sentences):
    assert evaluate(load_finder(folder), sentences[360:]).mean_span_f1 > 0.9
    (finding,) = Miner(folder, lang="en")("Fan 7 leaks when cold")
    assert (finding.text, finding.kind, finding.type) == ("when cold", "condition", None)


def test_answers_do_not_depend_on_the_batch(folder, sentences):
    texts = [each.text for each in sentences[:12]] + ["lid " * 130, "…", ""]
    miner = Miner(folder, lang="en")

    def brief(findings):
        return [(each.start, each.end, each.score) for each in findings]

    assert [*map(brief, miner.stream(texts))] == [brief(miner(text)) for text in texts]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_variant_has_the_papers_shape_and_ignores_padding(variant):
    model = network.EncoderDecoder(variant, 9).eval()
    ids = network.padded([[1, 2, 3], [4] * 100], CPU)
    context = model.context(ids, torch.tensor([3, 100]))
    assert context.shape == (2, 200 if variant.encoder == "bigru" else 100)
    assert [each.outputs for each in model.decoder] == [
        200 if variant.decoder == "bigru" else 100
    ] * 4
    outputs = model(ids)
    torch.testing.assert_close(outputs.exp().sum(2), torch.ones(2, 100))
    torch.testing.assert_close(outputs[:1, :3], model(ids[:1, :3]))


def test_the_encoder_is_pytorchs_bigru_over_the_reversed_sentence():
    model = network.EncoderDecoder(Variant("bigru", "gru", "softmax"), 9).eval()
    reference = torch.nn.GRU(100, 100, bidirectional=True)
    backward = model.encoder.backward.state_dict()
    reference.load_state_dict(
        model.encoder.onward.state_dict() | {f"{name}_reverse": backward[name] for name in backward}
    )
    _, last = reference(model.embedder(torch.tensor([3, 2, 1])))
    context = model.context(network.padded([[1, 2, 3], [4] * 6], CPU), torch.tensor([3, 6]))
    torch.testing.assert_close(context[0], last.flatten())


@pytest.mark.parametrize(
    ("activation", "squash"), [("softmax", torch.exp), ("sigmoid", torch.sigmoid)]
)
def test_the_loss_is_cross_entropy_over_the_length(activation, squash):
    model = network.EncoderDecoder(Variant("gru", "gru", activation), 9).eval()
    logits = torch.tensor([2.0, 0.0, -1.0])
    model.perceptron.load_state_dict({"weight": torch.zeros(3, 100), "bias": logits})
    chances = squash(logits) / squash(logits).sum()
    batch = [fitting.Example([1, 2, 3], [0, network.PADDING, 2]), fitting.Example([1], [1])]
    torch.testing.assert_close(fitting.summed_loss(model, batch), -chances.log().sum() / 100)


class TagsByWord(torch.nn.Module):
    """Tags word 1 B, word 2 I and the rest O."""

    def forward(self, ids):
        assert ids.shape[1] <= 100
        return torch.stack([ids == 1, ids == 2, ids == 0], 2).double().log()


def test_a_long_sentence_is_windowed_and_a_span_may_cross_the_seam():
    locate = neural.Locator(TagsByWord(), neural.Vocabulary(["UNK", "if", "wet"]))
    text = "x " * 73 + "if wet wet wet " + "x " * 200 + "if wet"
    (clauses,) = locate([text], "en")
    assert [text[slice(*each.extent)] for each in clauses] == ["if wet wet wet", "if wet"]


def test_a_stem_seen_five_times_is_unknown():
    stems, vectors = embed([["six", "five"]] * 5 + [["six"]], 100, 0)
    assert stems == ["UNK", "NUMBER", "EMAIL", "URL", "six"]
    assert vectors.shape == (5, 100)


def test_training_stops_after_ten_epochs_without_a_significant_gain():
    assert not fitting.has_stalled([2, 1, *[0.9999] * 9])
    assert fitting.has_stalled([2, 1, *[0.9999] * 10])
    assert not fitting.has_stalled([2, 1, *[0.9999] * 9, 0.99])
    model = network.EncoderDecoder(VARIANTS[METHOD], 2)
    model.perceptron.requires_grad_(False).weight.zero_()
    stuck = [fitting.Example([1], [0])]
    losses = fitting.fit(model, stuck, epochs=50, seed=0, progress=lambda *_: None)
    assert len(losses) == 11


def test_batches_hold_32_and_every_example_once():
    examples = [fitting.Example([n] * (1 + n % 9), []) for n in range(1000)]
    cut = fitting.batches(examples, random.Random(0))
    assert sorted(map(len, cut)) == [8] + [32] * 31
    assert sorted(each for batch in cut for each in batch) == examples


def test_the_seed_fixes_the_model_and_more_text_widens_its_vocabulary(sentences, tmp_path):
    (tmp_path / "more.txt").write_text("The hinge is the best part of this.\n" * 6)
    for name in "ab":
        options = {"epochs": 1, "start": str(tmp_path / "more.txt"), "folder": tmp_path / name}
        train(Job(train=sentences[:32], dev=[], **options), "condition-bigru-bigru-sigmoid")
    assert (tmp_path / "a/weights.npz").read_bytes() == (tmp_path / "b/weights.npz").read_bytes()
    assert "hing" in json.loads((tmp_path / "a/vocabulary.json").read_text())


@pytest.mark.parametrize("file", ["weights.npz", "vocabulary.json"])
def test_a_damaged_model_is_named(folder, tmp_path, file):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / file).write_bytes((folder / file).read_bytes()[:40])
    with pytest.raises(SaysoError, match=f"{file} is missing or damaged"):
        Miner(copy)


def test_a_gpu_is_chosen_where_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert fitting.best_device().type == "cuda"
    # The meta device refuses to mix its tensors with the processor's, as a GPU does.
    model = network.EncoderDecoder(Variant("bigru", "bigru", "sigmoid"), 9).to("meta")
    assert fitting.summed_loss(model, [fitting.Example([1, 2], [0, 1])]).device.type == "meta"
