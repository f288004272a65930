"""One cluster serves every test, since starting it costs more than they do."""

import ipaddress
import random
import shutil
from collections import Counter
from dataclasses import asdict, replace
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import psutil
import pyarrow
import pyarrow.parquet
import pytest
from pyspark.errors import PythonException
from pyspark.sql import functions

import sayso
from sayso import Document, Miner, SaysoError, patterns, read_documents
from sayso.integrations.spark import find_patterns, mine
from sayso.mining.folders import BUNDLED
from sayso.mining.model import Model

EXAMPLES = [
    each.text for each in read_documents(Path(__file__).parents[2] / "examples/reviews.csv")
]
GERMAN = "Der Akku ist leider schon nach zwei Stunden leer, wenn ich unterwegs Musik höre."
AWKWARD = [None, "", " \n", GERMAN, "🙂👍🏽 Cafe\u0301.\x00\r\nPlease add tabs because I get lost."]
ROWS = [
    {"id": number, "review": text, "stars": number % 5}
    for number, text in enumerate((EXAMPLES + AWKWARD) * 6)
]


@pytest.fixture(scope="module")
def frame_of(spark, tmp_path_factory):
    """A function from rows to a DataFrame with a partition for each of `parts` files."""

    def read(rows, parts=1, schema=None):
        folder = tmp_path_factory.mktemp("input")
        table = pyarrow.Table.from_pylist(rows, schema)
        for part in range(parts):
            share = table.take(list(range(part, len(rows), parts)))
            pyarrow.parquet.write_table(share, folder / f"{part}.parquet")
        spark.conf.set("spark.sql.files.minPartitionNum", parts)
        return spark.read.parquet(str(folder))

    return read


@pytest.fixture(scope="module")
def reviews(frame_of):
    return frame_of(ROWS).repartition(6)


def in_order(records):
    return sorted(records, key=lambda each: (each["doc"], each["column"]))


def collected(frame):
    return [row.asDict(recursive=True) for row in frame.collect()]


def mined_locally(miner):
    documents = (
        Document(row["review"] or "", row["id"], column="review", meta={"stars": row["stars"]})
        for row in ROWS
    )
    found = [each.to_dict() for outcome in miner.outcomes(documents) for each in outcome.findings]
    assert found
    return [{name: value for name, value in each.items() if name != "file"} for each in found]


def java_processes(spark):
    driver = psutil.Process(spark.sparkContext._gateway.proc.pid)
    return driver, [each for each in driver.children() if each.name() == "java"]


def test_the_findings_equal_a_local_runs(reviews, caplog):
    found, local = mine(reviews, "review"), mined_locally(Miner())
    assert found.columns == list(local[0])
    assert in_order(collected(found)) == local
    assert {each["lang"] for each in local} == {"en", "es", "fr", "it"}
    assert sum("list_skipped=True" in message for message in caplog.messages) == 1


def test_each_worker_loads_the_model_once_and_uses_the_tasks_cores(reviews, logged):
    earlier = Counter(logged())
    # No other test has this threshold, so no worker has loaded the model with it.
    mine(reviews, "review", min_score=0.31).count()
    lines = Counter(logged()) - earlier
    loads = Counter({line: n for line, n in lines.items() if line[2] == "loading default"})
    tasks = lines - loads
    assert {message for *_, message in tasks} == {"mining with default, threads: 3"}
    assert len({executor for executor, *_ in tasks}) == 2
    assert tasks.total() == 6 > len(loads)
    assert set(loads.values()) == {1}


def test_the_cluster_listens_on_loopback_alone_with_the_applications_ui_off(spark):
    driver, _ = java_processes(spark)
    hosts = [
        ipaddress.ip_address(connection.laddr.ip.removeprefix("::ffff:"))
        for process in [driver, *driver.children(recursive=True)]
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert hosts
    assert [host for host in hosts if not host.is_loopback] == []
    assert spark.sparkContext.uiWebUrl is None


def test_a_users_model_reaches_executors_that_cannot_see_its_folder(reviews, tmp_path):
    folder, model = tmp_path / "mon modèle", Model.load(BUNDLED["default"])
    replace(model, scoring=replace(model.scoring, slope=model.scoring.slope / 2)).save(folder)
    found, local = mine(reviews, "review", model=folder), mined_locally(Miner(folder))
    shutil.rmtree(folder)
    assert in_order(collected(found)) == local != mined_locally(Miner())


def test_a_model_that_changes_in_place_is_loaded_again(reviews, tmp_path):
    for word in ("crashes", "tabs"):
        (tmp_path / "rules.txt").write_text(f"rule mine 1: {word}")
        found = collected(mine(reviews.coalesce(2), "review", model=tmp_path))
        assert {each["evidence"] for each in found} == {f'rule mine: "{word}"'}


def test_options_work_as_they_do_locally(reviews):
    options = {"lang": "en", "types": ["request"], "min_score": 0.7, "answers_are": "request"}
    found = collected(mine(reviews, "review", **options))
    assert in_order(found) == mined_locally(Miner(**options))


def test_other_columns_keep_their_names_and_types(frame_of):
    others = {
        "a.b `c`": Decimal("1.50"),
        "text": date(2026, 3, 2),
        "at": datetime(2026, 3, 2, 9, 30).astimezone(),
        "tags": [{"name": "ui"}],
    }
    row = {"Key": "k", "pros.1": "Please add tabs.", "cons": GERMAN, **others}
    frame = frame_of([row])
    found = mine(frame, ["pros.1", "CONS"], id_column="key", list_skipped=True)
    request, skipped = collected(found)
    assert (request["doc"], request["column"], request["kind"]) == ("k", "pros.1", "suggestion")
    assert (skipped["column"], skipped["kind"], skipped["lang"]) == ("cons", None, "de")
    assert request["meta"] == skipped["meta"] == others | {"at": datetime(2026, 3, 2, 9, 30)}


def test_a_lone_column_with_invalid_utf8_is_mined_and_offsets_suit_substr(spark, tmp_path):
    (tmp_path / "lines.txt").write_bytes("🙂 ok".encode() + b"\xff. Please add tabs.\n")
    lines = spark.read.text(str(tmp_path / "lines.txt"))
    found = mine(lines, "value")
    cut = functions.expr("substr(make_valid_utf8(value), start + 1, end - start)").alias("cut")
    (row,) = found.crossJoin(lines).select("doc", "text", cut).collect()
    assert (row.doc, row.cut) == (None, row.text)
    assert "meta" not in found.columns


def test_a_text_with_thousands_of_findings_loses_none(frame_of, tmp_path):
    (tmp_path / "rules.txt").write_text("rule mine 1: tabs")
    frame = frame_of([{"id": n, "review": "I need tabs. " * 1500} for n in range(3)])
    found = mine(frame, "review", model=tmp_path, lang="en").select("doc", "start").collect()
    assert found == [(doc, 13 * sentence) for doc in range(3) for sentence in range(1500)]


def test_texts_without_findings_give_an_empty_frame(frame_of, reviews):
    found = mine(frame_of([ROWS[0] | {"review": " "}]).repartition(2), "review")
    assert (found.collect(), found.schema) == ([], mine(reviews, "review").schema)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame: mine(frame, "reviw"), "Did you mean 'review'"),
        (lambda frame: mine(frame, []), "no text column"),
        (lambda frame: mine(frame, "stars"), "holds bigint, not text"),
        (lambda frame: mine(frame, "review", id_column="key"), "no column 'key'"),
        (lambda frame: mine(frame.select("*", "id"), "review"), "several columns named 'id'"),
        (lambda frame: mine(frame, "review", model="nowhere"), "no model 'nowhere'"),
        (lambda frame: mine(frame, "review", model=object()), "a name or a folder"),
        (lambda frame: mine(frame, "review", kinds=["wish"]), "no kind 'wish'"),
        (lambda frame: find_patterns(frame, "review", "?!"), "has no word"),
        (lambda frame: find_patterns(frame, "review", "room", lang="de"), "no language 'de'"),
        (lambda frame: find_patterns(frame.limit(3), "review"), "no key term occurs"),
    ],
)
def test_a_bad_request_is_refused_on_the_driver(reviews, call, message):
    with pytest.raises(SaysoError, match=message):
        call(reviews)


def test_an_executor_with_another_release_refuses(frame_of, monkeypatch):
    monkeypatch.setattr(sayso, "__version__", "0.0.1")
    with pytest.raises(PythonException, match="Install the same release"):
        mine(frame_of(ROWS[:1]), "review").collect()


@pytest.fixture(scope="module")
def posts():
    chooser = random.Random(0)
    noise = [f"{a}{b}" for a in ("zor", "quib", "vex") for b in "abcdefghiklmnop"]
    phrases = [
        f"the {term} is {verdict}"
        for term in ("battery life", "charger")
        for verdict in ("great", "poor", "awful")
    ]
    return [
        Document(
            f"🙂 {chooser.choice(noise)} {chooser.choice(phrases)} {chooser.choice(noise)}.",
            f"p{number:03}",
            column="post",
        )
        for number in range(200)
    ]


@pytest.fixture(scope="module")
def shuffled_posts(frame_of, posts):
    rows = [{"id": each.id, "post": each.text} for each in posts] + [{"id": None, "post": None}]
    return frame_of(random.Random(1).sample(rows, len(rows)), parts=2)


def test_each_term_is_a_task_with_a_local_runs_patterns(posts, shuffled_posts, caplog):
    terms = ["battery life", "unicorn", "charger"]
    local = [
        (task, pattern)
        for task, term in enumerate(terms)
        for each in patterns.find_patterns(posts, term, lang="en").terms
        for pattern in each.patterns
    ]
    found = find_patterns(shuffled_posts, "post", [*terms, "Battery-Life"], lang="en")
    rows = collected(found.withColumn("task", functions.spark_partition_id()))
    assert {task for task, _ in local} == {0, 2}
    assert rows == [as_lists(asdict(pattern)) | {"task": task} for task, pattern in local]
    assert any("0 uses of 'unicorn'" in message for message in caplog.messages)


def test_key_terms_are_found_when_none_is_named(posts, shuffled_posts):
    local = patterns.find_patterns(posts, key_terms=2, lang="en")
    found = find_patterns(shuffled_posts, "post", key_terms=2, lang="en")
    terms = {row.term for row in found.collect()}
    assert terms == {each.term for each in local.terms} == {"battery life", "charger"}


def as_lists(value):
    if isinstance(value, dict):
        return {name: as_lists(inner) for name, inner in value.items()}
    return [*map(as_lists, value)] if isinstance(value, tuple) else value


def test_no_finding_is_lost_or_doubled_when_an_executor_is_killed(spark, reviews, tmp_path):
    _, executors = java_processes(spark)
    pids, once = {each.pid for each in executors}, tmp_path / "killed"

    def kill_own_executor_midway(batches):
        from pyspark import TaskContext

        for number, batch in enumerate(batches):
            yield batch
            if number == 1 and TaskContext.get().partitionId() == 2 and not once.exists():
                (executor,) = (each for each in psutil.Process().parents() if each.pid in pids)
                once.write_text(str(executor.pid))
                executor.kill()

    found, output = mine(reviews, "review"), str(tmp_path / "findings")
    found.mapInArrow(kill_own_executor_midway, found.schema).write.parquet(output)
    assert len(pids) == 2
    assert not psutil.pid_exists(int(once.read_text()))
    assert in_order(pyarrow.parquet.read_table(output).to_pylist()) == mined_locally(Miner())
