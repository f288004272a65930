"""A pandas column in, a frame of findings out. pandas itself loads only on use."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError
from sayso.files.table import cell_text, plain_cell
from sayso.mining.miner import Miner
from sayso.records import FINDING_FIELDS, Document, Finding, FlatColumn, Span, flat_columns

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_COLUMNS = flat_columns(FINDING_FIELDS)
_MAY_BE_ABSENT = ("cue", "claim")
_NEEDED_TO_SHOW = ("kind", "start", "end", "sentence", "sentence.start")


def mine_column(column: "Series", miner: Miner | None = None) -> "DataFrame":
    """A row for each finding, in input order, under the index label of its text.

    `row` is the text's position in `column`, from 0, which tells apart texts that share a label.
    Missing and blank cells give no row. Texts in other languages give none and one warning.
    """
    texts = _texts(column)
    miner = miner or Miner()
    rows: list[int] = []
    findings: list[Finding] = []
    foreign: dict[str, list[int]] = defaultdict(list)
    for row, outcome in enumerate(miner.outcomes(texts)):
        rows += [row] * len(outcome.findings)
        findings += outcome.findings
        if outcome.is_foreign:
            foreign[outcome.source.lang].append(row)
    if foreign:
        warnings.warn(_foreign_note(foreign, miner), stacklevel=2)

    import pandas

    frame = pandas.DataFrame(
        {"row": pandas.Series(rows, dtype="int64")}
        | {each.name: _series(findings, each) for each in _COLUMNS}
    )
    frame.index = column.index.take(frame["row"].to_numpy())
    return frame


def frame_documents(frame: "DataFrame", *text_columns: Hashable) -> list[Document]:
    """A document for each cell of `text_columns`, for `analyse`, `Answerer` or `find_patterns`.

    Its id is the index label, as text unless it is a whole number. Its `meta` has the other cells.
    """
    names = list(frame.columns)
    if not text_columns or any(names.count(name) != 1 for name in text_columns):
        raise SaysoError(
            f"name a text column that the frame has exactly once, not {list(text_columns)}. "
            f"Its columns are: {', '.join(map(repr, names))}."
        )
    texts = {str(name): _texts(frame[name]) for name in text_columns}
    cells = {str(name): [*map(plain_cell, _cells(column))] for name, column in frame.items()}
    return [
        Document(
            column[row],
            label if type(label) is int else str(label),
            column=name,
            meta={other: values[row] for other, values in cells.items() if other != name},
        )
        for row, label in enumerate(frame.index.tolist())
        for name, column in texts.items()
    ]


def rows_with_findings(frame: "DataFrame") -> "DataFrame":
    """The rows of a frame from `mine_column`, less the empty ones that a join adds."""
    if missing := [name for name in _NEEDED_TO_SHOW if name not in frame.columns]:
        raise SaysoError(
            f"this frame has no column '{missing[0]}'. Give one from mine_column, with at least "
            f"the columns {', '.join(_NEEDED_TO_SHOW)}."
        )
    return frame[frame["start"].notna().to_numpy()]


def frame_findings(frame: "DataFrame") -> Iterator[Finding]:
    """Each row as a finding again, with its index label as `doc`. Absent columns are None."""
    cells = {name: _cells(column) for name, column in frame.items()}
    for at, label in enumerate(frame.index.tolist()):
        row = defaultdict(lambda: None, {name: values[at] for name, values in cells.items()})
        yield _finding(row, str(label))


def _finding(row: dict[Any, Any], doc: str) -> Finding:
    def span(name: str) -> Any:
        text, start = row[name], row[f"{name}.start"]
        return None if None in (text, start) else Span(int(start), int(start) + len(text), text)

    sentence, start, end = span("sentence"), int(row["start"]), int(row["end"])
    return Finding(
        doc=doc,
        # After a join, the column called `text` may well be the user's own.
        text=sentence.text[start - sentence.start : end - sentence.start],
        start=start,
        end=end,
        cue=span("cue"),
        claim=span("claim"),
        sentence=sentence,
        meta={"row": row["row"]},
        **{name: row[name] for name in ("kind", "type", "lang", "score", "evidence")},
    )


def _cells(column: "Series") -> list[Any]:
    """Python's own values, with None for every sort of missing one."""
    pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
    return [None if is_missing else cell for cell, is_missing in pairs]


def _texts(column: "Series") -> list[str]:
    import pandas

    if not isinstance(column, pandas.Series):
        raise SaysoError(
            f"expected one pandas column and got a {type(column).__name__}. "
            'Give a Series, such as frame["review"].'
        )
    # A column with no text at all is read as floats, so only filled ones are refused.
    if column.dtype.kind in "biufmM" and column.notna().any():
        raise SaysoError(
            f"the column {column.name!r} holds {column.dtype}, not text. Give the text column."
        )
    return [
        cell if isinstance(cell, str) else _as_text(cell, row)
        for row, cell in enumerate(_cells(column))
    ]


def _as_text(cell: Any, row: int) -> str:
    if not isinstance(cell, bytes):
        # Parquet's lists arrive as arrays.
        return cell_text(cell.tolist() if hasattr(cell, "tolist") else cell)
    try:
        return cell.decode()
    except UnicodeDecodeError as error:
        raise SaysoError(
            f"the cell at position {row} holds bytes that are not UTF-8. Decode the column "
            'first, as in column.str.decode("cp1252").'
        ) from error


def _series(findings: list[Finding], column: FlatColumn) -> "Series":
    import pandas

    values = [getattr(finding, column.outer) for finding in findings]
    if column.inner:
        values = [span and getattr(span, column.inner) for span in values]
    whole = "Int64" if column.outer in _MAY_BE_ABSENT else "int64"
    try:
        return pandas.Series(values, dtype=whole if column.type is int else column.type)
    except UnicodeEncodeError:
        # Half an emoji can come out of JSON, and pandas' default strings cannot hold it.
        return pandas.Series(values, dtype=object)


def _foreign_note(rows: dict[str, list[int]], miner: Miner) -> str:
    ranked = sorted(rows, key=lambda lang: -len(rows[lang]))
    return (
        f"{sum(map(len, rows.values())):,} text(s) in other languages were not mined "
        f"({', '.join(f'{lang} {len(rows[lang]):,}' for lang in ranked)}), the first at position "
        f"{min(each[0] for each in rows.values())}. This model reads "
        f"{', '.join(miner.languages)}. If the language is wrong, pass Miner(lang=...)."
    )
