"""Each format's own tool. A judge takes many outputs at once, and says why it refuses any."""

import json
import subprocess

import jsonschema
import pyarrow.parquet
import pyiceberg.schema
import sqlglot
import yaml

from support import avro_java
from support.paths import CORPUS, TOOLS
from support.postgres import postgres_server

TOOLCHAIN = TOOLS / "env"


def each(check):
    def judge(files):
        refusals = {}
        for file in files:
            try:
                check(file)
            except Exception as refusal:
                refusals[file] = repr(refusal)[:400]
        return refusals

    return judge


def protoc(file):
    command = [TOOLCHAIN / "bin/protoc", "-I", file.parent, "-I", TOOLCHAIN / "include"]
    if CORPUS.is_dir():  # for the types of google.type and google.api
        command += ["-I", CORPUS / "protobuf/googleapis"]
    result = subprocess.run([*command, "-o/dev/null", file], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()


def iceberg(file):
    # PyIceberg does not know this type of format version 3.
    text = file.read_text().replace('": "variant"', '": "binary"')
    pyiceberg.schema.Schema.model_validate_json(text)


def json_schema(file):
    schema = json.loads(file.read_text())
    # Not its patterns, since Python's regular expressions are not ECMA-262's.
    jsonschema.validators.validator_for(schema).check_schema(schema, format_checker=None)


def contracts(files):
    standard = CORPUS / "odcs/bitol/schema/odcs-json-schema-v3.1.0.json"
    if not standard.exists():
        return each(lambda file: yaml.safe_load(file.read_text()))(files)
    validator = jsonschema.Draft201909Validator(json.loads(standard.read_text()))

    def check(file):
        # The validator takes time that is exponential in the depth of nesting.
        if (text := file.read_text()).count("\n") < 400 and "\n" + " " * 20 not in text:
            validator.validate(yaml.load(text, yaml.CSafeLoader))

    return each(check)(files)


def postgresql(files):
    with postgres_server() as server:
        return each(lambda file: server.run(f"BEGIN;\n{file.read_text()}\nROLLBACK;"))(files)


def parsed_as(dialect):
    def check(file):
        for statement in sqlglot.parse(file.read_text(), read=dialect):
            # What sqlglot does not understand, it passes on as a command.
            is_unread = isinstance(statement, sqlglot.exp.Command) and statement.this == "CREATE"
            assert not is_unread, statement.sql()[:200]

    return each(check)


# Spark and BigQuery have no tool here that knows all of their JSON.
JUDGES = {
    "avro": avro_java.refusals,
    "protobuf": each(protoc),
    "iceberg": each(iceberg),
    "parquet": each(pyarrow.parquet.read_table),
    "jsonschema": each(json_schema),
    "odcs": contracts,
    "sql-postgresql": postgresql,
} | {
    f"sql-{dialect}": parsed_as(dialect)
    for dialect in ["mysql", "snowflake", "bigquery", "redshift", "spark", "hive"]
}
