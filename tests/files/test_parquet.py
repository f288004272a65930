"""PyArrow is the independent check here: sayso does not use it for Parquet."""

import datetime
import gzip
import io
import random
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sayso import SaysoError, read_documents
from sayso.files.parquet import write_rows

MOMENT = datetime.datetime(2026, 3, 1, 12, 30, 5)
TYPES = {
    "large_string": (pa.large_string(), "déjà", "déjà"),
    "string_view": (pa.string_view(), "déjà", "déjà"),
    "binary": (pa.binary(), b"caf\xe9", "caf\\xe9"),
    "unsigned": (pa.uint64(), 2**64 - 1, 2**64 - 1),
    "half": (pa.float16(), 0.5, 0.5),
    "bool": (pa.bool_(), True, True),
    "null": (pa.null(), None, None),
    "date": (pa.date32(), MOMENT.date(), "2026-03-01"),
    "time": (pa.time64("us"), MOMENT.time(), "12:30:05"),
    "nanoseconds": (pa.timestamp("ns"), MOMENT, "2026-03-01 12:30:05"),
    "zoned": (pa.timestamp("ms", "Europe/Paris"), MOMENT, "2026-03-01 13:30:05+01:00"),
    "duration": (pa.duration("s"), datetime.timedelta(seconds=61), "0:01:01"),
    "decimal": (pa.decimal128(9, 2), Decimal("-1.50"), "-1.50"),
    "long_decimal": (pa.decimal256(50, 2), Decimal("1.50"), "1.50"),
    "uuid": (pa.uuid(), uuid.UUID(int=5).bytes, str(uuid.UUID(int=5))),
    "category": (pa.dictionary(pa.int8(), pa.string()), "shop", "shop"),
    "list": (pa.list_(pa.string()), ["a", None], ["a", None]),
    "list_view": (pa.list_view(pa.int8()), [1], [1]),
    "records": (pa.list_(pa.struct({"a": pa.int8()})), [{"a": 1}], [{"a": 1}]),
    "map": (pa.map_(pa.string(), pa.int8()), [("a", 1)], [["a", 1]]),
}
LAYOUT = {"n": int, "span": {"text": str, "score": float}, "flag": bool, "meta": {}}


def records(count):
    for n in range(count):
        span = {"text": f"é{n}", "score": n / 2} if n % 3 else None
        yield {"n": n, "span": span, "flag": n % 2 == 0 or None, "meta": None}


def test_every_usual_type_is_read(tmp_path):
    columns = {name: pa.array([cell, None], kind) for name, (kind, cell, _) in TYPES.items()}
    nested = [{"by": {"age": 30}, "text": "Fine"}, {"by": {"age": None}, "text": None}]
    pq.write_table(pa.table(columns | {"review": nested}), tmp_path / "a.parquet")
    filled, empty = read_documents(tmp_path / "a.parquet", text_columns="review.text")
    assert (filled.text, empty.text) == ("Fine", "")
    assert filled.meta == {name: read for name, (*_, read) in TYPES.items()} | {"review.by.age": 30}
    assert empty.meta == dict.fromkeys(filled.meta)


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "zstd", "lz4"])
def test_every_codec_is_read_across_row_groups(tmp_path, codec):
    texts = [f"Review number {n}" for n in range(1000)]
    table = pa.table({"text": texts})
    pq.write_table(table, tmp_path / "a.parquet", compression=codec, row_group_size=300)
    assert [each.text for each in read_documents(tmp_path / "a.parquet")] == texts


def test_gzipped_parquet_with_old_spark_timestamps(tmp_path):
    packed = io.BytesIO()
    table = pa.table({"text": ["Fine"], "at": [MOMENT]})
    pq.write_table(table, packed, use_deprecated_int96_timestamps=True, store_schema=False)
    (tmp_path / "a.parquet.gz").write_bytes(gzip.compress(packed.getvalue()))
    [document] = read_documents(tmp_path / "a.parquet.gz")
    assert (document.text, document.meta) == ("Fine", {"at": "2026-03-01 12:30:05"})


def test_damage_anywhere_is_a_message_and_nothing_else_is_printed(tmp_path, capfd):
    packed = io.BytesIO()
    pq.write_table(pa.table({"text": [f"Review {n % 7}" for n in range(99)]}), packed)
    sound, chooser, refused = packed.getvalue(), random.Random(0), 0
    for at in chooser.sample(range(4, len(sound) - 20), 15):
        (tmp_path / "a.parquet").write_bytes(sound[:at] + chooser.randbytes(8) + sound[at + 8 :])
        try:
            read_documents(tmp_path / "a.parquet")
        except SaysoError as error:
            refused += "a.parquet is not readable Parquet" in str(error)
    assert refused > 5
    assert capfd.readouterr() == ("", "")


def test_the_damaged_one_among_many_parts_is_named(tmp_path):
    for part in "abc":
        pq.write_table(pa.table({"text": ["Fine"]}), tmp_path / f"{part}.parquet")
    (tmp_path / "b.parquet").write_bytes((tmp_path / "b.parquet").read_bytes()[:-9])
    with pytest.raises(SaysoError, match=r"b\.parquet is not readable"):
        read_documents(tmp_path)


def test_rows_are_written_as_they_come():
    stream, written = io.BytesIO(), []

    def watched():
        yield from records(25_000)
        written.append(stream.tell())

    write_rows(watched(), LAYOUT, stream)
    assert written[0] > stream.tell() / 2
    assert pq.read_table(stream).to_pylist() == list(records(25_000))


@pytest.mark.parametrize("count", [1, 25_000])
def test_a_full_disk_is_raised_as_itself(count, capfd):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        write_rows(records(count), LAYOUT, Full())
    assert capfd.readouterr().err == ""


def test_a_number_past_64_bits_is_refused():
    with pytest.raises(SaysoError, match="too long for Parquet"):
        write_rows([{"n": 2**64}], {"n": int}, io.BytesIO())
