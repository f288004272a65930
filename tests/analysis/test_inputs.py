import csv
from dataclasses import replace

import pytest

from sayso import Miner, SaysoError, read_documents
from sayso.analysis import analyse, read_findings
from sayso.analysis.inputs import read_inputs
from sayso.files.findings import findings_layout
from sayso.files.writers import OUTPUT_FORMATS, write_records

REVIEWS = [
    ["ref", "rating", "review"],
    ["007", "1", "😀 It crashes when I zoom. Support never answers."],
    ["-x", "1", "=It crashes when I zoom in.\r\nSupport never answers."],
    ["007", "5", "Please add dark mode."],
    ["9", "5", "Please add dark mode."],
    ["9", "4", "Please add dark mode."],
    ["10", "5", "Good."],
]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def mined(tmp_path, finder):
    """Write the reviews and their findings, and give the findings and their file."""

    def run(format="jsonl", **options):
        documents = read_documents(write_csv(tmp_path / "reviews.csv", REVIEWS), **options)
        findings = [each for found in Miner(finder).stream(documents) for each in found]
        path = tmp_path / f"findings.{format}"
        write_records([f.to_dict() for f in findings], findings_layout(documents), format, path)
        return findings, path

    return run


def themes_from(*paths):
    inputs = read_inputs(paths)
    analysis = analyse(inputs.documents, findings=inputs.findings)
    return analysis, {(theme.section, theme.documents) for theme in analysis.themes}


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_findings_come_back_from_every_format(mined, format):
    findings, path = mined(format)
    assert read_findings(path) == findings


def test_offsets_that_pandas_saved_as_decimals_are_read(mined):
    findings, path = mined("csv")
    path.write_bytes(path.read_bytes().replace(b",when,13,17,", b",when,13.0,17.0,"))
    assert b"13.0" in path.read_bytes()
    assert read_findings(path) == findings


WITH_FINDINGS = {("requests", 3), ("claims", 2), ("conditions", 2)}


@pytest.mark.parametrize("options", [{}, {"id_column": "ref"}])
@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_saved_findings_find_their_source(mined, format, options):
    analysis, themes = themes_from(mined(format, **options)[1])
    assert themes == WITH_FINDINGS | {("problems", 2)}
    assert len(analysis.rows[None]) == 6


def test_a_source_that_moved_can_be_named(mined, tmp_path):
    _, path = mined()
    moved = (tmp_path / "reviews.csv").rename(tmp_path / "elsewhere.csv")
    assert not themes_from(path, moved)[0].is_partial


def test_without_the_source_the_rest_is_left_out_and_said_to_be(mined, tmp_path):
    _, path = mined()
    (tmp_path / "reviews.csv").unlink()
    analysis, themes = themes_from(path)
    assert themes == WITH_FINDINGS
    assert analysis.is_partial
    assert (analysis.segments, analysis.ratings) == ((), None)
    assert "left out" in analysis.notes[0]


def test_a_changed_source_is_refused(mined, tmp_path):
    _, path = mined()
    write_csv(tmp_path / "reviews.csv", [REVIEWS[0], *REVIEWS[3:]])
    with pytest.raises(SaysoError, match="has changed"):
        themes_from(path)


def test_a_damaged_finding_names_its_row(mined, tmp_path):
    findings, _ = mined()
    records = [findings[0].to_dict(), replace(findings[1], end=9999).to_dict()]
    write_records(records, {}, "jsonl", tmp_path / "bad.jsonl")
    with pytest.raises(SaysoError, match="row 2"):
        read_findings(tmp_path / "bad.jsonl")
    with pytest.raises(SaysoError, match="does not hold findings"):
        read_findings(tmp_path / "reviews.csv")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "wish"}, "unknown: wish.*Upgrade sayso"),
        ({"type": "hunch"}, "unknown: .*hunch.*Upgrade sayso"),
        ({"lang": "de"}, "unknown: .*de.*Upgrade sayso"),
        ({"score": "nan"}, "score is not from 0 to 1"),
        ({"doc": [1]}, "doc is a list"),
        ({"cue": {"start": 1}}, "it has no 'cue.end'"),
    ],
)
def test_a_finding_that_is_damaged_or_from_a_newer_release(mined, change, message):
    findings, path = mined()
    write_records([findings[0].to_dict(), findings[1].to_dict() | change], {}, "jsonl", path)
    with pytest.raises(SaysoError, match=f"row 2: .*{message}"):
        read_inputs([path])


def test_a_field_from_a_newer_release_is_passed_over(mined):
    findings, path = mined()
    write_records([each.to_dict() | {"tone": "calm"} for each in findings], {}, "jsonl", path)
    assert read_findings(path) == findings


@pytest.mark.parametrize("format", ["jsonl", "xlsx", "parquet"])
def test_findings_that_were_cut_short_are_refused(mined, format):
    _, path = mined(format)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(SaysoError, match=r"not JSON|not a readable workbook|not readable Parquet"):
        read_findings(path)


def test_offsets_that_would_fill_the_memory_are_refused(mined):
    finding = mined()[0][0]
    sentence = replace(finding.sentence, start=49_000_000, end=49_000_020)
    with pytest.raises(SaysoError, match="over 2 GB of text"):
        analyse(findings=[replace(finding, doc=n, sentence=sentence) for n in range(50)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"format_version = 2\n[[group]]", "format_version 2.*Upgrade"),
        (b'format_version = "one"', "format_version is damaged"),
        (b'[[theme]]\nphrases = ["add da', "not valid TOML"),
        (b"a = " + b"9" * 5000, "not valid TOML"),
        (b"a = " + b"[" * 100_000, "deeply nested"),
        (b"#" * 5_000_001, "over 5 MB"),
        (bytes(99), "not text"),
    ],
    ids=range(7),
)
def test_a_themes_file_that_is_damaged_or_from_a_newer_release(tmp_path, content, message):
    (tmp_path / "themes.toml").write_bytes(content)
    with pytest.raises(SaysoError, match=f"themes.toml.*{message}"):
        analyse(["Fine."], edits=tmp_path / "themes.toml")


def test_a_survey_pools_numbered_columns_and_counts_respondents(tmp_path, finder):
    wish, pain = "What would you like to see?", "What is difficult?"
    rows = [[f"Feature #1:{wish}", f"Feature #2:{wish}", pain, "What is your name?", "How often?"]]
    for n in range(12):
        first = "git integration" if n < 4 else f"a better debugger for job {n}"
        second = "git integration please" if n in (0, 1, 10) else ""
        hard = (
            ["no version control at all", "good version control", "Nothing"][n % 3] + " " * n + "."
        )
        rows.append([first, second, hard, f"Ann Marie Lee {n}", "Every single day"])
    inputs = read_inputs([write_csv(tmp_path / "survey.csv", rows)])
    analysis = analyse(inputs.documents, miner=Miner(finder))
    found = [(t.question, t.documents) for t in analysis.themes if t.section == "answers"]
    assert found == [(wish, 8), (wish, 5), (pain, 8)]
    assert {question: len(rows) for question, rows in analysis.rows.items()} == {wish: 12, pain: 12}
