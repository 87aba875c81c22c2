"""Reading and converting schema files, for the tests of the table formats."""

import json

from support.cli import weir


def save(folder, name, document):
    file = folder / name
    file.write_text(json.dumps(document, indent=1))
    return file


def fields(file, *flags):
    """The first schema's fields, by path."""
    schemas = json.loads(weir("inspect", file, "--format", "json", *flags).stdout)["schemas"]
    return {field["path"]: field for field in schemas[0]["fields"]}


def types(file, *flags):
    """Each path's type, with "?" after one that is nullable."""
    found = fields(file, *flags)
    return {path: field["type"] + "?" * field["nullable"] for path, field in found.items()}


def convert(file, target, folder, *flags):
    """The file that was written, and its losses as "path lost"."""
    output, losses = folder / f"{file.stem}-{target}", folder / "losses"
    weir("convert", file, "--to", target, "-o", output, "--losses", losses, *flags)
    return output, {f"{loss['path']} {loss['lost']}" for loss in json.loads(losses.read_text())}


def record(name="R", **members):
    """An Avro record."""
    listed = [{"name": key, "type": value} for key, value in members.items()]
    return {"type": "record", "name": name, "fields": listed}


def contract(*objects, version="v3.1.0", **rest):
    header = {"apiVersion": version, "kind": "DataContract", "id": "t", "version": "1.0.0"}
    return header | {"status": "active", "schema": list(objects)} | rest


def table(*properties, name="t", **rest):
    """An object of a contract."""
    return {"name": name, "properties": list(properties)} | rest


def prop(name, logical=None, physical=None, options=None, **rest):
    given = {"logicalType": logical, "physicalType": physical, "logicalTypeOptions": options}
    return {"name": name} | {key: value for key, value in given.items() if value} | rest
