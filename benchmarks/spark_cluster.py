"""A real Spark cluster on this machine's loopback, for the benchmark and the tests."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pyspark
from pyspark import SparkContext
from pyspark.sql import SparkSession

LOOPBACK = "127.0.0.1"
EXECUTORS = 2


@contextmanager
def local_cluster(folder: Path, settings: Mapping[str, object]) -> Iterator[SparkSession]:
    """Two executor processes with one core each. All that Spark writes goes under `folder`."""
    # Executors work under Spark's home, which would otherwise be among the installed packages.
    home = folder / "home"
    home.mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).with_name(part))
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_HOSTNAME": LOOPBACK,
        "PYSPARK_PYTHON": sys.executable,
    }
    options = {
        "spark.master": f"local-cluster[{EXECUTORS},1,1024]",
        "spark.driver.host": LOOPBACK,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        # The first job waits for every executor.
        "spark.cores.max": EXECUTORS,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
    }
    with mock.patch.dict(os.environ, environment):
        session = SparkSession.builder.config(map=options | dict(settings)).getOrCreate()
        try:
            yield session
        finally:
            session.stop()
            # PySpark would keep the driver's JVM until Python ends. It leaves when its input closes.
            gateway, SparkContext._gateway, SparkContext._jvm = SparkContext._gateway, None, None
            gateway.shutdown()
            gateway.proc.stdin.close()
            gateway.proc.wait()
