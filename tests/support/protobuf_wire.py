"""What Python's protobuf library makes of a message that another schema wrote."""

import subprocess

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

SAMPLES = {
    Field.CPPTYPE_INT32: [1, -(2**31), 2**31 - 1],
    Field.CPPTYPE_INT64: [1, -(2**63), 2**63 - 1],
    Field.CPPTYPE_UINT32: [1, 2**32 - 1],
    Field.CPPTYPE_UINT64: [1, 2**64 - 1],
    Field.CPPTYPE_BOOL: [True, False],
    Field.CPPTYPE_FLOAT: [1.5],
    Field.CPPTYPE_DOUBLE: [1.5],
}


def compile_files(folder, scratch):
    """The messages and enums of a folder's files, by full name."""
    names = sorted(file.name for file in folder.glob("*.proto"))
    out = scratch / "descriptors"
    subprocess.run(["protoc", f"-I{folder}", "--include_imports", f"-o{out}", *names], check=True)
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes()).file:
        pool.Add(file)
    types = {}
    pending = []
    for file in map(pool.FindFileByName, names):
        pending += [*file.message_types_by_name.values(), *file.enum_types_by_name.values()]
    for declared in pending:
        if not getattr(declared.GetOptions(), "map_entry", False):
            types[declared.full_name] = declared
        pending += [*getattr(declared, "nested_types", []), *getattr(declared, "enum_types", [])]
    return types


def fields_of(message):
    """By number, with its extensions."""
    return {f.number: f for f in [*message.fields, *message.file.pool.FindAllExtensions(message)]}


def samples(field):
    if field.enum_type:
        return [value.number for value in field.enum_type.values]
    if field.cpp_type == Field.CPPTYPE_STRING:
        return [b"a", b"\xff"] if field.type == Field.TYPE_BYTES else ["a", "é"]
    return SAMPLES[field.cpp_type]


def get(message, field):
    return message.Extensions[field] if field.is_extension else getattr(message, field.name)


def messages_with(descriptor, field):
    """Messages in which `field` has each of its telling values."""
    if field.message_type:
        values = [None]
    else:
        values = [samples(field)] if field.is_repeated else samples(field)
    for value in values:
        message = GetMessageClass(descriptor)()
        if field.message_type and field.message_type.GetOptions().map_entry:
            get(message, field)[samples(field.message_type.fields[0])[0]]
        elif field.message_type and field.is_repeated:
            get(message, field).add()
            get(message, field).add()
        elif field.message_type:
            get(message, field).SetInParent()
        elif field.is_repeated:
            get(message, field).extend(value)
        elif field.is_extension:
            message.Extensions[field] = value
        else:
            setattr(message, field.name, value)
        yield message


def values_in(message, field):
    value = get(message, field)
    if field.message_type:
        return len(value) if field.is_repeated else sum(f == field for f, _ in message.ListFields())
    values = list(value) if field.is_repeated else [value]
    return [item.encode() if isinstance(item, str) else item for item in values]


def arrives(writer, reader, number):
    """Whether the reader sees each value that the writer puts in that field."""
    written, read = fields_of(writer)[number], fields_of(reader).get(number)
    for message in messages_with(writer, written):
        try:
            decoded = GetMessageClass(reader).FromString(message.SerializePartialToString())
        except DecodeError:
            return False
        if read is None:
            # The reader has no use for it, and hands it on.
            if decoded.SerializePartialToString() != message.SerializePartialToString():
                return False
            continue
        sent, received = values_in(message, written), values_in(decoded, read)
        # A zero that was never written is an empty list.
        if sent != received and (received or message.ByteSize()):
            return False
    return True
