"""A real Spark on this machine, with two executor processes, for the benchmark and the tests."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil
import pyspark
from pyspark.sql import SparkSession

EXECUTORS = 2
_LOOPBACK = "127.0.0.1"
_SETTINGS = {
    "spark.driver.host": _LOOPBACK,
    "spark.driver.bindAddress": _LOOPBACK,
    "spark.ui.enabled": "false",
    # The master and the workers serve status pages whatever is set, so those are read-only.
    "spark.ui.killEnabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.master.rest.enabled": "false",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
}


@contextmanager
def local_cluster(
    folder: Path, cores: int, settings: Mapping[str, str] | None = None
) -> Iterator[SparkSession]:
    """Each executor has `cores`, and logs to `folder/work`. No process outlives the block."""
    # Executors work under SPARK_HOME, which would otherwise be in site-packages.
    for name in ("bin", "jars", "python"):
        (folder / name).symlink_to(Path(pyspark.__file__).with_name(name))
    environment = {
        "SPARK_HOME": str(folder),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": _LOOPBACK,
        "SPARK_LOCAL_HOSTNAME": _LOOPBACK,
        "SPARK_LOCAL_DIRS": str(folder / "scratch"),
        "PYSPARK_PYTHON": sys.executable,
    }
    builder = SparkSession.builder.master(f"local-cluster[{EXECUTORS},{cores},1024]").config(
        map={
            **_SETTINGS,
            "spark.cores.max": EXECUTORS * cores,
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
            **(settings or {}),
        }
    )
    with mock.patch.dict(os.environ, environment):
        session = builder.getOrCreate()
    java = session.sparkContext._gateway.proc
    try:
        yield session
    finally:
        started = psutil.Process(java.pid).children(recursive=True)
        session.stop()
        # The driver's JVM would run until Python exits, unless its input ends.
        java.stdin.close()
        java.wait()
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
