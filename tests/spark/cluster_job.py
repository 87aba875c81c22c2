"""The job that test_cluster.py runs in a JVM of its own. It prints what the test checks."""

import json
import os
import sys
from pathlib import Path

import weir_spark

from support.spark import FF1, HMAC, SIV, Table, column, people, start

folder = Path(sys.argv[1])
(folder / "events").mkdir()
spark = start(
    folder,
    master="local-cluster[2,1,1024]",
    level="info",
    **{
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": str(folder / "events"),
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.sql.adaptive.enabled": "true",
        "spark.sql.codegen.wholeStage": "true",
        "spark.hadoop.hadoop.security.credential.provider.path": os.environ["CREDENTIALS"],
    },
)
columns = [*people(FF1), column("name", "string", SIV), column("mail", "string", HMAC)]
table = Table(spark, "id INT, ssn STRING, age INT, name STRING, mail STRING", columns)
spark.read.csv(str(folder / "arriving"), header=True).createTempView("arriving")
table.merge("SELECT /*+ REPARTITION(2) */ * FROM arriving", on="t.ssn = s.ssn")
print(json.dumps({"rows": table.rows(), "reasons": table.reasons(), "jar": str(weir_spark.jar())}))
spark.stop()
