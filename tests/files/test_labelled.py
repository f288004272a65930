import json

import pytest

from sayso import SaysoError
from sayso.files.labelled import labelled_record, read_labelled
from sayso.records import Label

SPAN = {"start": 9, "end": 19, "label": "condition", "type": "hypothetical", "cue": [9, 11]}
ROW = {"id": "a", "lang": "en", "text": "It leaks if you tip", "spans": [SPAN]}


def saved(tmp_path, *rows):
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "labels.jsonl"


def test_a_file_is_complete_only_for_the_kinds_that_it_mentions(tmp_path):
    full, partial = read_labelled(saved(tmp_path, ROW, ROW | {"labels": "partial"}))
    assert full.labels == (Label("condition", 9, 19, "hypothetical", (9, 11)),)
    assert (full.complete, partial.complete) == ({"condition"}, set())


def test_records_read_back_the_same(tmp_path):
    sentences = read_labelled(
        saved(tmp_path, ROW | {"kinds": ["condition", "reason"], "split": "dev"})
    )
    assert read_labelled(saved(tmp_path, *map(labelled_record, sentences))) == sentences


def test_a_json_file_may_hold_one_sentence(tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(ROW, indent=2))
    assert read_labelled(tmp_path / "one.json") == read_labelled(saved(tmp_path, ROW))


def test_spans_under_a_capitalised_name_are_not_lost(tmp_path):
    capitalised = {name.title(): cell for name, cell in ROW.items()}
    assert read_labelled(saved(tmp_path, capitalised)) == read_labelled(saved(tmp_path, ROW))


@pytest.mark.parametrize("stated", ["es-MX", "es_ES", " ES ", "Spanish", "spa", None])
def test_ways_to_state_the_language(tmp_path, stated):
    row = ROW | {"text": "Se rompe si lo dejas en el coche", "lang": stated}
    assert read_labelled(saved(tmp_path, row))[0].lang == "es"


def test_folds_are_read_from_csv(tmp_path):
    (tmp_path / "a.csv").write_text("text,reason,fold\nIt is red,0,0\nAs it broke,1,2.0\nOh,0,\n")
    assert [each.fold for each in read_labelled(tmp_path / "a.csv")] == [0, 2, None]


def test_sentence_labels_need_a_kind(tmp_path):
    (tmp_path / "a.csv").write_text("Text;Label\nPlease add tabs;1\nIt is blue;0\n")
    with pytest.raises(SaysoError, match="--kind"):
        read_labelled(tmp_path / "a.csv")
    sentences = read_labelled(tmp_path / "a.csv", kind="suggestion")
    assert [each.verdicts for each in sentences] == [{"suggestion": True}, {"suggestion": False}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"end": 99}, "9:99 is not in its text"),
        ({"label": "wish"}, "'wish' is not a kind"),
        ({"type": "cause"}, "not a type of condition"),
        ({"cue": [1]}, "malformed"),
    ],
)
def test_a_bad_span_names_its_row(tmp_path, change, message):
    with pytest.raises(SaysoError, match=f"row a: .*{message}"):
        read_labelled(saved(tmp_path, ROW | {"spans": [SPAN | change]}))


@pytest.mark.parametrize(
    ("kinds", "complete"),
    [(None, {"condition"}), ([], set()), ("reason", {"reason"}), (["Reason"], {"reason"})],
)
def test_ways_to_list_the_kinds(tmp_path, kinds, complete):
    assert read_labelled(saved(tmp_path, ROW | {"kinds": kinds}))[0].complete == complete


@pytest.mark.parametrize(
    "change", [{"kinds": 5}, {"kinds": [[]]}, {"kinds": ["wish"]}, {"words": [1]}, {"spans": False}]
)
def test_a_bad_field_names_its_row(tmp_path, change):
    with pytest.raises(SaysoError, match="row a: "):
        read_labelled(saved(tmp_path, ROW | change))


def test_spans_lie_over_the_text_and_never_over_a_longer_column(tmp_path):
    row = ROW | {"review": "The whole of a long review, " * 20}
    assert read_labelled(saved(tmp_path, row))[0].text == ROW["text"]
