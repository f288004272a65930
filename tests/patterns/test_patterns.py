import csv
import json
import os
import random
import subprocess
import sys
from collections import Counter

import pytest

from sayso.cli import patterns_view
from sayso.errors import SaysoError
from sayso.mining.miner import split_document
from sayso.patterns import compare_segments, find_patterns
from sayso.patterns import survey as surveying
from sayso.patterns.keyness import key_terms
from sayso.patterns.reading import read
from sayso.patterns.survey import sample_patterns
from sayso.patterns.templates import Template, Templates
from sayso.records import Document

VERDICT = Template("it", "en", "(is (good|bad))", (("is",), ("good", "bad")))


@pytest.fixture(scope="module")
def survey(reviews):
    return find_patterns(reviews, "Battery life", examples=4)


def test_the_planted_pattern_comes_first_with_true_counts_and_offsets(survey, reviews):
    (term,) = survey.terms
    best = term.patterns[0]
    (slot,) = [part for part in best.parts if len(part) > 1]
    planted = Counter(each.text.split()[8] for each in reviews if "Life is" in each.text)
    assert (term.term, term.clauses, best.count) == ("battery life", 300, planted.total())
    assert {each.text: each.count for each in slot} == planted
    assert len({example.text for example in best.examples}) == 4
    for example in (example for pattern in term.patterns for example in pattern.examples):
        source = reviews[example.doc - 1].text
        assert source[example.start : example.end] == example.text
        assert example.before + example.text + example.after in source


def test_results_follow_the_seed_and_not_the_workers(reviews):
    one, again, other = (
        find_patterns(reviews, ["battery life", "hours"], most_clauses=99, seed=seed, workers=n)
        for seed, n in [(0, 1), (0, 2), (1, 2)]
    )
    assert one == again != other
    assert one.is_capped


@pytest.mark.parametrize(
    ("lang", "term", "frames"),
    [
        (
            "en",
            "front desk",
            ["the {} was very good", "I asked at the {} today", "thanks to the {}"],
        ),
        ("es", "aire acondicionado", ["el {} no va bien", "todo bien con el {}", "sin {} y mal"]),
        ("fr", "salle de bain", ["la {} est bien", "rien dans la {}", "avec une {} et tout"]),
        (
            "it",
            "servizio clienti",
            ["il {} non va bene", "parlo con il {}", "grazie al {} e basta"],
        ),
    ],
)
def test_a_multi_word_term_is_key_and_its_words_are_not(lang, term, frames):
    texts = [frame.format(term) for frame in frames] * 20
    found = key_terms(read(texts, [], lang).collections[lang], fewest=30)
    assert [(" ".join(each.words), each.count) for each in found] == [(term, 60)]


def test_too_little_text_says_how_much_there_was():
    texts = ["The room was clean.", "", None, "We liked the view from our room."]
    (note,) = find_patterns(texts, "room").notes
    assert "11 words in 2 texts, with 2 uses of 'room'" in note
    assert "11 words in 2 texts" in find_patterns(texts).notes[0]
    assert find_patterns([]).terms == ()
    with pytest.raises(SaysoError, match="no word"):
        find_patterns(texts, "?!")


def test_a_transcript_without_punctuation_is_enough_text(reviews):
    transcript = " ".join(each.text[13:].split(".")[0] for each in reviews)
    (term,) = find_patterns([transcript], "battery life", lang="en").terms
    assert term.clauses == 1
    assert "superb" in term.patterns[0].pattern


def test_the_sample_for_a_report_says_that_it_is_one(reviews, monkeypatch):
    split = [split_document(each) for each in [*reviews, Document(" ")]]
    assert not sample_patterns(iter(split)).is_capped
    monkeypatch.setattr(surveying, "_SAMPLED_DOCUMENTS", 200)
    sampled = sample_patterns(iter(split))
    assert (sampled.documents, sampled.documents_used, sampled.is_capped) == (300, 200, True)
    assert sampled.terms[0].term == "battery life"


def test_a_template_returns_slot_values_as_they_were_written(tmp_path):
    parts = (("d'",), ("environ", "à peu près"), ("NUMBER €",))
    Templates([Template("prix", "fr", "p", parts)]).save(tmp_path / "t.json")
    texts = ["Rien.", "🙂 D’environ 12,50 €, d'environ, 3 € ou d'à peu près 7€"]
    found = list(Templates.load(tmp_path / "t.json").extract(texts))
    assert [(each.doc, each.to_dict()["values"]) for each in found] == [
        (2, ["environ", "12,50 €"]),
        (2, ["à peu près", "7€"]),
    ]
    assert all(texts[1][each.start : each.end] == each.text for each in found)


@pytest.mark.parametrize("parts", [[], [[]], [["!"]], ["word"], [[3]]])
def test_a_badly_edited_template_is_refused(tmp_path, parts):
    template = {"term": "t", "lang": "en", "pattern": "p", "parts": parts}
    content = {"kind": "patterns", "format_version": 1, "templates": [template]}
    (tmp_path / "t.json").write_text(json.dumps(content))
    with pytest.raises(SaysoError, match="damaged"):
        Templates.load(tmp_path / "t.json")


def contrasts_of(rows):
    documents = [Document(text, meta={"side": side}) for text, side in rows]
    return compare_segments(Templates([VERDICT]).extract(documents), "side")


def test_a_contrast_has_fishers_p_and_counts_a_writer_once():
    rows = [("is good, is good", "fan")] * 5 + [("is bad", None)] * 5
    found = contrasts_of(rows)
    assert {(each.segment, each.alternative, each.count) for each in found} == {
        ("fan", "good", 5),
        ("(blank)", "bad", 5),
    }
    assert (found[0].p, found[0].q) == pytest.approx((1 / 252, 2 / 252))


def test_random_segments_do_not_stand_out():
    chooser = random.Random(0)
    rows = [(chooser.choice(["is good", "is bad"]), chooser.randrange(20)) for _ in range(2000)]
    assert min(each.q for each in contrasts_of(rows)) > 0.05


def test_the_terminal_views_show_text_as_text(survey, capsys):
    patterns_view.show_terms(survey.terms)
    patterns_view.show_extractions(
        Templates([VERDICT]).extract([Document("is bad", "\x1b[2J[red]")])
    )
    patterns_view.show_contrasts(contrasts_of([("is good", "[b]\x07")] * 9 + [("is bad", "x")] * 9))
    shown = capsys.readouterr().out
    assert survey.terms[0].patterns[0].pattern in shown
    assert "[red]  is bad" in shown
    assert "[b]\ufffd: 'good' in 9 of 9 (100%), against 0% elsewhere" in shown
    assert "\x1b" not in shown


def test_the_command_learns_saves_applies_and_compares(sayso, reviews_csv, survey, tmp_path):
    records = sayso("patterns", reviews_csv, "--key-terms", 1, "--save", "p.json").records
    assert [(r["term"], r["pattern"], r["count"]) for r in records] == [
        (each.term, each.pattern, each.count) for each in survey.terms[0].patterns
    ]
    run = sayso("patterns", reviews_csv, "--apply", "p.json", "-o", "matches.csv")
    with (tmp_path / "matches.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert Counter(row["pattern"] for row in rows) == {r["pattern"]: r["count"] for r in records}
    assert f"matched {len(rows)} times" in run.err
    contrasts = sayso("patterns", reviews_csv, "--apply", "p.json", "--by", "Side").records
    assert {(r["segment"], r["alternative"]) for r in contrasts if r["q"] < 0.001} == {
        ("fan", "great"),
        ("fan", "superb"),
        ("critic", "poor"),
        ("critic", "awful"),
    }


def test_patterns_are_saved_even_if_nobody_reads_the_output(reviews_csv, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["patterns", reviews_csv, "--key-terms", "1", "--save", "p.json"]
    subprocess.run([sys.executable, "-m", "sayso", *arguments], cwd=tmp_path, stdout=writer)
    os.close(writer)
    assert Templates.load(tmp_path / "p.json").templates


def test_the_command_explains_an_empty_result_even_when_quiet(sayso, reviews_csv):
    run = sayso("patterns", reviews_csv, "--term", "screen", "--quiet")
    assert run.out == ""
    assert "in 300 texts, with 0 uses of 'screen'" in run.err


def test_listing_the_commands_loads_no_compiler():
    code = "import sys, sayso.cli.patterns, sayso.cli.grammar; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
