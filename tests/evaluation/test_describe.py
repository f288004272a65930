import csv
import json
import random
from dataclasses import replace

import numpy as np
import pytest

from sayso import SaysoError
from sayso.cli.describe import describe
from sayso.evaluation.description import counting
from sayso.evaluation.description.samples import read_samples, samples_of
from sayso.records import Label, LabelledSentence


@pytest.fixture
def extras():
    for module in ("sklearn", "matplotlib"):
        pytest.importorskip(module)


def whole(text, lang="en", **fields):
    label = Label("condition", 0, len(text), **fields)
    complete = frozenset({"condition"})
    return LabelledSentence(id="1", text=text, lang=lang, labels=(label,), complete=complete)


@pytest.mark.parametrize(
    ("sentence", "connective"),
    [
        (whole("If you're late"), "if"),
        (whole(", even  if wet"), "even if"),
        (whole("but, if wet"), "but"),
        (whole("only as long as it holds"), "only as long as"),
        (whole("as longer ones do"), "as"),
        (whole("a pesar de todo", "es"), "a pesar de"),
        (whole("Même s’il pleut", "fr"), "même s'"),
        (whole("anche se piove", "it"), "anche se"),
        (whole("Should it rain", cue=(0, 9)), "should it"),
        (whole("wet or dry", type="scope"), None),
        (whole("..."), None),
    ],
)
def test_a_connective_is_the_cue_or_the_opening_words(sentence, connective):
    assert counting.connective(sentence, sentence.labels[0]) == connective


def test_the_share_counts_only_fully_labelled_sentences():
    holding = whole("if wet")
    rows = [holding, replace(holding, labels=()), replace(holding, complete=frozenset())]
    (sample,) = samples_of(rows)
    assert counting.summary(sample) == [
        {"group": None, "spans": 2, "sentences": 3, "labelled": 2, "holding": 2, "share": 0.5}
    ]


def test_the_base_install_sums_up_by_a_column(base_install, labels):
    run = base_install("describe", labels, "--by", "Topic")
    rows = map(json.loads, run.stdout.splitlines())
    assert [(x["group"], x["sentences"], x["spans"]) for x in rows] == [
        ("fans", 45, 30),
        ("more", 15, 10),
    ]
    assert '".[methods]"' in base_install("describe", labels, "-o", "out").stderr


def test_saved_findings_are_described_too(sayso, labels, tmp_path):
    (tmp_path / "reviews.txt").write_text(
        "Nice. If it is wet, or if it is cold, it stops.\nIt is good."
    )
    sayso("mine", "reviews.txt", "--model", "chikersal", "-o", "found.csv")
    (sample,) = read_samples([tmp_path / "found.csv"])
    assert counting.lengths(sample) == {"spans": [4, 4], "sentences": [14]}
    assert [(x["connective"], x["count"], x["derived"]) for x in counting.connectives(sample)] == [
        ("if", 2, 0)
    ]
    with pytest.raises(SaysoError, match="mixes"):
        read_samples([tmp_path / "found.csv", labels])


def test_fits_agree_with_scipy_and_tell_a_long_tail_from_a_short_one(extras):
    from scipy import optimize, stats

    from sayso.evaluation.description.tails import fit_tail

    counts = stats.zipf(1.8).rvs(300, random_state=0).tolist()
    tail = fit_tail(counts)
    best = optimize.minimize_scalar(lambda a: -stats.zipf.logpmf(counts, a).sum(), bounds=(1.01, 5))
    geometric = stats.geom(1 / np.mean(counts))
    assert tail.fits[0]["alpha"] == pytest.approx(best.x, abs=0.01)
    assert tail.ratios[1]["ratio"] == pytest.approx(
        -best.fun - geometric.logpmf(counts).sum(), 0.01
    )
    assert tail.ratios[1]["ratio"] > 0 and tail.ratios[1]["p"] < 0.05
    for row in tail.ccdf[:5]:
        assert row["observed"] == np.mean(np.array(counts) >= row["count"])
        assert row["power_law"] == pytest.approx(stats.zipf.sf(row["count"] - 1, best.x), abs=0.01)
        assert row["exponential"] == pytest.approx(geometric.sf(row["count"] - 1), abs=0.01)
        assert row["lognormal"] == pytest.approx(row["observed"], abs=0.05)
    short = fit_tail(stats.geom(0.2).rvs(300, random_state=0).tolist()).ratios[1]
    assert short["ratio"] < 0 and short["p"] < 0.05
    assert fit_tail([1] * 50) is None


def test_a_lognormal_cannot_beat_a_power_law_through_rounding_error(extras):
    from sayso.evaluation.description.tails import fit_tail

    against_lognormal, *_ = fit_tail([150, 100, 8, 7, 6, 4, 3, 3, 3, 3, 2, 2, *[1] * 20]).ratios
    assert abs(against_lognormal["ratio"]) < 1


def test_a_lognormals_parameters_are_recovered(extras):
    from sayso.evaluation.description.tails import fit_tail

    counts = np.random.default_rng(0).lognormal(3, 0.8, 2000).round().astype(int).tolist()
    tail = fit_tail(counts)
    assert (tail.fits[1]["mu"], tail.fits[1]["sigma"]) == pytest.approx((3, 0.8), abs=0.05)
    assert tail.ratios[0]["ratio"] < 0 < tail.ratios[2]["ratio"]


def test_alike_spans_lie_together_where_the_density_is_high(extras, monkeypatch):
    from sayso.evaluation.description import similarity

    chooser = random.Random(0)
    varied = [" ".join(f"w{chooser.randrange(25)}" for _ in range(4)) for _ in range(40)]
    texts = ["If wet", "if WET"] * 15 + varied
    alike, _, *rest = similarity.project(texts).points
    for name in similarity.PROJECTIONS:
        assert alike[f"{name}_x"] == pytest.approx(rest[0][f"{name}_x"])
        assert alike[f"{name}_density"] > np.median([x[f"{name}_density"] for x in rest[-40:]])
    monkeypatch.setattr(similarity, "MOST_SPANS", 50)
    sampled = similarity.project(texts)
    assert (len(sampled.points), sampled.words) == (50, len(set(" ".join(texts).lower().split())))
    assert similarity.project(["if wet"] * 30) is None


def test_tables_and_figures_are_written_even_where_a_language_has_too_little(
    extras, tmp_path, capsys
):
    openers = [f"c{rank}" for rank in range(1, 25) for _ in range(24 // rank)]
    rows = [("en", f"{opener} part{n % 7} fails") for n, opener in enumerate(openers)]
    path = tmp_path / "labels.jsonl"
    records = (
        {
            "text": text,
            "lang": lang,
            "spans": [{"start": 0, "end": len(text), "label": "condition"}],
        }
        for lang, text in [*rows, ("it", "se piove")]
    )
    path.write_text("\n".join(map(json.dumps, records)))
    describe([str(path)], tmp_path / "out")

    def table(name):
        with (tmp_path / "out" / f"{name}.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    assert "condition, it: too few" in capsys.readouterr().err
    top, *_ = connectives = table("connectives")
    assert (top["connective"], top["count"], top["sample"]) == ("c1", "24", "top")
    assert [x["rank"] for x in connectives if x["sample"].startswith("75")] == list("6789")
    assert [x["lang"] for x in table("likelihood-ratios")] == ["en"] * 3
    assert len(table("similarity")) == len(openers)
    for name in ("lengths", "ccdf", "isomap", "tsvd"):
        assert (tmp_path / "out" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SaysoError, match="is a file"):
        describe([str(path)], path)
