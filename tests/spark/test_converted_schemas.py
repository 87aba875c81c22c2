"""Spark's own parsers take what `weir convert` writes for Spark and Hive."""

import random
import re

from bench.corpus import corpus_files, flags_for
from support import conversions
from support.random_schemas import random_schema


def sources(folder, full):
    for seed in range(120 if full else 10):
        name, text = random_schema(seed)
        (folder / name).write_text(text)
        yield folder / name
    files = corpus_files()
    yield from files if full else random.Random(6).sample(files, min(len(files), 40))


def test_spark_parses_converted_ddl_and_struct_types(spark, tmp_path, pytestconfig):
    parser = spark._jsparkSession.sessionState().sqlParser()

    def parse_script(text):
        for statement in re.sub(r"(?m)^--.*", "", text).split(";\n"):
            # Spark has no syntax for Hive's keys.
            if statement.strip() and not statement.endswith("DISABLE NOVALIDATE"):
                parser.parsePlan(statement)

    judges = {
        "--to spark": spark._jvm.org.apache.spark.sql.types.DataType.fromJson,
        "--to sql --to-dialect spark": parse_script,
        "--to sql --to-dialect hive": parse_script,
    }
    taken, refusals = dict.fromkeys(judges, 0), []
    for file in sources(tmp_path, pytestconfig.getoption("--full")):
        for target, judge in judges.items():
            result = conversions.run("convert", file, *flags_for(file), *target.split())
            if result.returncode == 0:
                try:
                    judge(result.stdout.decode())
                    taken[target] += 1
                except Exception as refusal:
                    refusals.append(f"{file} {target}: {refusal!s:.200}")
    assert not refusals, "\n".join(refusals)
    assert min(taken.values()) >= 3
