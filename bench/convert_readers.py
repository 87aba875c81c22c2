"""Runs in another tool's own environment, and prints whether that tool reads each file.

Standard input has a line of JSON for each: [kind, path, options]. Python sockets are disabled, so
a reference to the web fails at once, as it does in Weir.
"""

import contextlib
import importlib
import io
import json
import os
import signal
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn

SECONDS_A_FILE = 10


class TooSlow(BaseException):
    """Not an Exception, which the tools would catch."""


def call(name: str, *args: Any, **options: Any) -> Any:
    module, _, function = name.rpartition(".")
    return getattr(importlib.import_module(module), function)(*args, **options)


def avrotize(kind: str, file: str, options: dict[str, str]) -> bool:
    """Its model is Avro, so it reads a file if it converts it to Avro, or from Avro."""
    output = Path("out.json")
    output.unlink(missing_ok=True)
    function = {
        "avro": "avrotojsons.convert_avro_to_json_schema",
        "protobuf": "prototoavro.convert_proto_to_avro",
        "json-schema": "jsonstoavro.convert_jsons_to_avro",
        "parquet": "parquettoavro.convert_parquet_to_avro",
        "openapi": "openapitostructure.convert_openapi_to_structure_files",
    }[kind]
    more = {"proto_root": options["root"]} if kind == "protobuf" else {}
    call(f"avrotize.{function}", file, str(output), **more)
    return output.exists()


def datacontract(kind: str, file: str, options: dict[str, str]) -> bool:
    tool = importlib.import_module("datacontract.data_contract").DataContract
    if kind == "openapi":  # it imports the operations that it is given; one is enough
        api = importlib.import_module("datacontract.imports.openapi_importer")
        for path, _, method, _ in api.operations(api.read_openapi(file)):
            with contextlib.suppress(Exception):
                tool.import_from_source(kind, file, openapi_operation=[f"{method} {path}"])
                return True
        return False
    name = {"json-schema": "jsonschema", "delta": "unity"}.get(kind, kind)
    return tool.import_from_source(name, file, dialect=options.get("dialect")) is not None


def no_network(*_: object, **__: object) -> NoReturn:
    raise OSError("the benchmark allows no network")


def time_out(*_: object) -> NoReturn:
    raise TooSlow


def main() -> None:
    read = {"avrotize": avrotize, "datacontract-cli": datacontract}[sys.argv[1]]
    for owner, name in [(socket, "getaddrinfo"), (socket.socket, "connect")]:
        setattr(owner, name, no_network)
    signal.signal(signal.SIGALRM, time_out)
    # The tools print, also from their own child processes.
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin.readlines():
        signal.alarm(SECONDS_A_FILE)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                problem = "" if read(*json.loads(line)) else "no output"
        except (Exception, SystemExit, TooSlow) as error:
            problem = repr(error)[:200]
        signal.alarm(0)
        print(json.dumps(problem), file=results, flush=True)


if __name__ == "__main__":
    main()
