"""What the tests of JSON Schema, OpenAPI and GraphQL share."""

import json

from jsonschema import Draft202012Validator

from support.cli import weir


def save(folder, name, content):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
    return file


def inspect(file, *flags):
    """The fields of each schema in the file, by name and then by path."""
    schemas = json.loads(weir("inspect", file, "--format", "json", *flags).stdout)["schemas"]
    return {s["name"]: {field["path"]: field for field in s["fields"]} for s in schemas}


def outline(fields):
    """As text: "a:int64 b:string?"."""
    return " ".join(f"{path}:{f['type']}{'?' * f['nullable']}" for path, f in fields.items())


def only(file, *flags):
    (fields,) = inspect(file, *flags).values()
    return fields


def to_json_schema(file, *flags):
    schema = json.loads(weir("convert", file, "--to", "jsonschema", *flags).stdout)
    # Without the check of `pattern`, since Python's regular expressions are not ECMA-262's.
    Draft202012Validator.check_schema(schema, format_checker=None)
    return schema


def meaning(fields):
    """Without the keys that only tell how the source spelt it."""
    spelling = {"source_type", "type_name", "attributes"}
    return {p: {k: v for k, v in f.items() if k not in spelling} for p, f in fields.items()}
