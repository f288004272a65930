import json
import sys

import pytest

from sayso import SaysoError
from sayso.cli.evaluate import evaluate


def test_the_base_install_scores_with_intervals_and_lists_errors(base_install, labels, tmp_path):
    models = "--model", "chikersal", "--model", "default"
    run = base_install("evaluate", labels, *models, "--errors", "errors.jsonl")
    assert run.returncode == 0, run.stderr
    rule, _ = map(json.loads, run.stdout.splitlines())
    assert (rule["span_precision"], rule["span_recall"]) == (1, 0.5)
    assert 0.45 < rule["span_f1_low"] < 2 / 3 < rule["span_f1_high"] < 0.85
    errors = map(json.loads, (tmp_path / "errors.jsonl").read_text().splitlines())
    wrong = [(x["error"], x["gold"]["text"]) for x in errors if x["model"] == "chikersal"]
    assert wrong == [("missed", "when cold")] * 20
    assert "Not ranked" in run.stderr and '".[methods]"' in run.stderr


def test_finders_are_ranked_on_a_terminal_and_in_a_file(labels, tmp_path, capsys, monkeypatch):
    pytest.importorskip("statsmodels")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    ranks = tmp_path / "ranks.jsonl"
    evaluate([str(labels)], ["chikersal", "default"], rank_by="span_recall", ranks=ranks)
    shown = capsys.readouterr().out
    assert "95% bootstrap intervals" in shown and "over 10 blocks" in shown
    best, other = map(json.loads, ranks.read_text().splitlines())
    assert best["rank"] + other["rank"] == pytest.approx(3)
    assert best["p_hommel"] is None and 0 < other["p_hommel"] <= 1


def records(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_partial_rows_are_scored_only_at_face_value(labels, capsys):
    with labels.open("a") as file:
        file.write('{"text": "If so, go", "lang": "en", "spans": [], "labels": "partial"}\n')
    evaluate([str(labels)], ["chikersal"], resamples=0)
    evaluate([str(labels)], ["chikersal"], resamples=0, face_value=True)
    assert [(x["sentences"], x["span_precision"]) for x in records(capsys)] == [
        (60, 1),
        (61, 20 / 21),
    ]


def test_a_finder_is_scored_only_on_the_kind_that_it_seeks(tmp_path, capsys):
    path = tmp_path / "verdicts.csv"
    path.write_text('text,condition,reason\n"If it is wet, it stops",1,0\nIt is a loud fan,1,1\n')
    evaluate([str(path)], ["chikersal"], resamples=0)
    (row,) = records(capsys)
    assert (row["kind"], row["sentence_recall"], row["span_f1"]) == ("condition", 0.5, None)
    with pytest.raises(SaysoError, match="nothing is left to score"):
        evaluate([str(path)], ["chikersal"], kind="reason")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": ["tagger"]}, "Give --folds"),
        ({"epochs": 3}, "no --model is one"),
        ({"folds": 61}, "cannot fill 61 folds"),
        ({"kind": "reason"}, "no sentence is labelled for"),
        ({"errors": "errors.pdf"}, "End it in .html"),
        ({"errors": "labels.jsonl"}, "also an input"),
        ({"errors": "nowhere/errors.html"}, "there is no folder"),
        ({"errors": "same.csv", "output": "same.csv"}, "the same name"),
        ({"ranks": "ranks.csv"}, "two models or more|'methods' extra"),
    ],
)
def test_bad_requests_are_refused(labels, tmp_path, options, message):
    paths = {
        name: tmp_path / options[name] for name in options.keys() & {"errors", "output", "ranks"}
    }
    with pytest.raises(SaysoError, match=message):
        evaluate([str(labels)], **{"model": ["chikersal"]} | options | paths)
    assert [each.name for each in tmp_path.iterdir()] == ["labels.jsonl"]
