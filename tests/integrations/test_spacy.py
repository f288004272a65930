import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore
from spacy.util import filter_spans

from sayso import Finding, Miner, SaysoError, Span, governing
from sayso.integrations.colours import COLOUR_BY_KIND
from sayso.integrations.spacy_spans import annotate
from sayso.mining.folders import BUNDLED

TEXT = "😀 It crashes when I rotate it.  Please add a dark mode because the page hurts my eyes."
TEXTS = [TEXT, "", " \n", "Fine.", "Deberían cambiar los colchones."]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sayso", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture(scope="module")
def expected():
    found = [*map(Miner(), TEXTS)]
    assert len(found[0]) > 1
    return found


def test_the_entry_point_loads_no_more_of_sayso_until_it_is_used():
    code = (
        "import spacy, sys; nlp = spacy.blank('en');"
        "print(*sorted(name for name in sys.modules if name.startswith(('sayso', 'onnx'))));"
        "print(nlp.add_pipe('sayso').spans_key)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert printed == ["sayso", "sayso.integrations", "sayso.integrations.spacy", "sayso"]


def test_spans_are_the_miners_findings(nlp, expected):
    doc = nlp(TEXT)
    spans = doc.spans["sayso"]
    assert [(each.label_, each.text) for each in spans] == [(f.kind, f.text) for f in expected[0]]
    assert [each._.sayso for each in spans] == doc._.sayso == expected[0]
    assert {part.label_ for part in doc.spans["sayso_parts"]} == {"cue", "claim"}
    for part in doc.spans["sayso_parts"]:
        assert getattr(part._.sayso, part.label_).text == part.text
    assert doc[1:3]._.sayso is None


@pytest.mark.parametrize("options", [{}, {"batch_size": 2}, {"batch_size": 4, "n_process": 2}])
def test_pipe_keeps_order_and_context(nlp, expected, options):
    pairs = [(text, number) for number, text in enumerate(TEXTS * 3)]
    docs = nlp.pipe(pairs, as_tuples=True, **options)
    assert [(number, doc._.sayso) for doc, number in docs] == list(enumerate(expected * 3))


def test_pipe_mines_in_batches_and_lazily():
    sizes = []

    class Counting:
        def find(self, batch):
            sizes.append(len(batch))
            return [[] for _ in batch]

    nlp = pipeline()
    nlp.get_pipe("sayso").miner = Miner(Counting(), workers=1)
    assert next(nlp.pipe(iter(lambda: "It works well.", None))).text == "It works well."
    assert min(sizes) > 20


@given(st.text("ab, \n😀é", min_size=1, max_size=12), st.data())
def test_no_finding_is_lost_between_token_edges(nlp, text, data):
    visible = [at for at, character in enumerate(text) if not character.isspace()]
    edges = st.lists(st.sampled_from(visible), min_size=2, max_size=2).map(sorted)
    extents = sorted(data.draw(st.lists(edges, max_size=3))) if visible else []
    fields = {"kind": "reason", "type": None, "lang": "en", "score": 1.0}
    findings = [
        Finding(**span.to_dict(), cue=span, sentence=Span.of(text, 0, len(text)), **fields)
        for span in (Span.of(text, first, last + 1) for first, last in extents)
    ]
    spans = annotate(doc := nlp.make_doc(text), findings, "sayso").spans["sayso"]
    assert [span._.sayso for span in spans] == doc._.sayso == findings
    for span, finding in zip(spans, findings, strict=True):
        assert span[0].idx <= finding.start < span[0].idx + len(span[0])
        assert span[-1].idx < finding.end <= span.end_char


def test_a_tokenizer_that_never_splits(nlp, expected):
    doc = nlp(Doc(nlp.vocab, words=[TEXT], spaces=[False]))
    assert [span._.sayso for span in doc.spans["sayso"]] == expected[0]


def test_findings_outlast_filtering_and_a_second_run(nlp, expected):
    doc = nlp(nlp(TEXT))
    doc.spans["sayso"] = doc.ents = filter_spans(doc.spans["sayso"])[1:]
    for spans in (doc.spans["sayso"], doc.ents):
        assert [span._.sayso.text for span in spans] == [span.text for span in spans] != []
    assert doc._.sayso == expected[0]


def test_two_components_keep_apart():
    nlp = pipeline(kinds=["condition"], spans_key="sc")
    nlp.add_pipe("sayso", "asks", config={"types": ["request"], "spans_key": "asks:en"})
    doc = nlp(TEXT)
    kinds = [span._.sayso.kind for key in ("sc", "asks:en") for span in doc.spans[key]]
    assert kinds == [each.kind for each in doc._.sayso] == ["condition", "suggestion"]


def test_a_docbin_keeps_everything_without_user_data(nlp, expected):
    saved = DocBin(docs=nlp.pipe(TEXTS)).to_bytes()
    docs = list(DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab))
    assert [[span._.sayso for span in doc.spans["sayso"]] for doc in docs] == expected
    docs[0].spans["sayso_parts"].attrs["sayso_format"] += 1
    with pytest.raises(SaysoError, match="Upgrade sayso"):
        _ = docs[0]._.sayso


def test_a_saved_pipeline_keeps_its_settings(tmp_path, expected):
    pipeline(kinds=["reason"]).to_disk(tmp_path)
    (tmp_path / "sayso").rmdir()
    assert spacy.load(tmp_path)(TEXT)._.sayso == [f for f in expected[0] if f.kind == "reason"]


def test_a_users_model_travels_with_the_pipeline_and_their_labels_do_not(tmp_path, expected):
    folder, saved = tmp_path / "my model", tmp_path / "saved"
    shutil.copytree(BUNDLED["default"], folder)
    (folder / "labels.jsonl").write_text("private")
    nlp = pipeline(model=str(folder))
    nlp.to_disk(saved)
    shutil.rmtree(folder)
    assert not list(saved.rglob("labels.jsonl"))
    spacy.load(saved).to_disk(saved)
    from_bytes = pipeline(model=str(folder)).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(saved), from_bytes):
        assert copy(TEXT)._.sayso == expected[0]
    assert pickle.loads(pickle.dumps(nlp.get_pipe("sayso")))(nlp.make_doc(TEXT))._.sayso


def test_a_folder_of_rules_travels_too(tmp_path):
    (rules := tmp_path / "rules").mkdir()
    (rules / "rules.txt").write_text("rule mine 0.9: crashes\n")
    pipeline(model=str(rules)).to_disk(tmp_path / "saved")
    shutil.rmtree(rules)
    (finding,) = spacy.load(tmp_path / "saved")(TEXT)._.sayso
    assert "mine" in finding.evidence


def test_what_a_spawned_process_needs_can_be_pickled(nlp, expected):
    component, _ = pickle.loads(pickle.dumps((nlp.get_pipe("sayso"), Underscore.get_state())))
    assert component(nlp.make_doc(TEXT))._.sayso == expected[0]


def test_displacy_draws_each_kind_in_its_colour(nlp, expected):
    html = displacy.render(nlp(TEXT), style="span", options={"spans_key": "sayso"})
    assert all(each.kind in html and COLOUR_BY_KIND[each.kind] in html for each in expected[0])


def test_bad_settings_name_their_remedy():
    with pytest.raises(SaysoError, match="Choose from: condition"):
        pipeline(kinds=["wish"])
    with pytest.raises(SaysoError, match="no model 'acurate'"):
        pipeline(model="acurate")(TEXT)


def test_spacy_spans_are_governed_by_characters_and_not_tokens(nlp, miner):
    doc = nlp.make_doc("Well, well. It stalls when I zoom.")
    (governed,) = governing(doc.text, [doc[4:6]], miner(doc.text))
    assert (governed.span.text, governed.conditions[0].text) == ("It stalls", "when I zoom")
