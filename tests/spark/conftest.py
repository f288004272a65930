import os
import re
import runpy
import shutil
from pathlib import Path

import pytest

CLUSTER = Path(__file__).parents[2] / "benchmarks" / "spark_cluster.py"
# Short runs end before Java's second compiler has paid for itself.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="session")
def spark_home(tmp_path_factory):
    return tmp_path_factory.mktemp("spark")


@pytest.fixture(scope="module")
def spark(spark_home):
    """Two executors that each run one task at a time, which is granted three cores."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java 17 or later: there is no `java` on PATH, and no JAVA_HOME")
    settings = {
        "spark.task.cpus": "3",
        "spark.locality.wait": "0",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "7",
        "spark.driver.extraJavaOptions": QUICK_JAVA,
        "spark.executor.extraJavaOptions": QUICK_JAVA,
    }
    with runpy.run_path(str(CLUSTER))["local_cluster"](spark_home, 3, settings) as session:
        yield session


@pytest.fixture
def logged(spark_home):
    """A function for sayso's lines in the executors' logs, as (executor, process, message)."""
    return lambda: [
        (log.parent.name, *line)
        for log in spark_home.glob("work/*/*/stderr")
        for line in re.findall(r"sayso, process (\d+): (.*)", log.read_text())
    ]
