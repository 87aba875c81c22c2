"""confluent-kafka's own client and serializers, with no broker."""

import json
import subprocess

import pytest
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    SchemaRegistryClient,
    SchemaRegistryError,
    header_schema_id_serializer,
)
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.type import money_pb2

from support.registry import Registry, body, numbered
from support.store import Store, field, record

ITEM = 'syntax = "proto3"; package shop; message Item { string sku_code = 1; }'
ORDER = """syntax = "proto3";
package shop;
import "shop/item.proto";
import "google/protobuf/timestamp.proto";
import "google/type/money.proto";
import "confluent/meta.proto";
option java_multiple_files = true;
option java_package = "shop";
// What was bought.
message Order {
  enum State { NEW = 0; PAID = 1; }
  message Note { string text = 1; }
  repeated Item items = 1;
  map<string, Note> notes = 2;
  optional string mail_address = 3 [(confluent.field_meta).tags = "PII"];
  oneof payment { google.type.Money cash = 4; string card = 5 [json_name = "pan"]; }
  google.protobuf.Timestamp at = 6;
  State state = 7;
  reserved 8 to 10;
}
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("serializers"))


@pytest.fixture(scope="module")
def registry(shared):
    with Registry("--store", shared.root) as server:
        yield server
    shared.weir("check", "--all")


@pytest.fixture
def client(registry):
    """Each call gives one with nothing in its cache, as another process would have."""
    return lambda: SchemaRegistryClient({"url": registry.url})


def topic(name, headers=None):
    return SerializationContext(name, MessageField.VALUE, headers)


@pytest.fixture(scope="module")
def protos(tmp_path_factory):
    """The folder of the .proto files, and the class that protoc makes of Order."""
    from confluent_kafka.schema_registry.confluent import meta_pb2

    folder = tmp_path_factory.mktemp("protos")
    (folder / "shop").mkdir()
    (folder / "shop/item.proto").write_text(ITEM)
    (folder / "shop/order.proto").write_text(ORDER)
    known = descriptor_pb2.FileDescriptorSet()
    for module in (meta_pb2, money_pb2):
        known.file.add().ParseFromString(module.DESCRIPTOR.serialized_pb)
    (folder / "known").write_bytes(known.SerializeToString())
    command = "protoc -I. --descriptor_set_in=known -o set shop/item.proto shop/order.proto"
    subprocess.run(command.split(), cwd=folder, check=True)
    pool = descriptor_pool.Default()
    for file in descriptor_pb2.FileDescriptorSet.FromString((folder / "set").read_bytes()).file:
        pool.Add(file)
    return folder, message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.Order"))


def test_avro_evolves_and_old_messages_are_read(client, registry):
    old, new = record(field("a")), record(field("a"), field("b", "string", default="none"))
    message = AvroSerializer(client(), json.dumps(old))({"a": 1}, topic("avro"))
    assert int.from_bytes(message[1:5]) == registry.get("/subjects/avro-value/versions/1")["id"]
    AvroSerializer(client(), json.dumps(new))({"a": 2, "b": "x"}, topic("avro"))
    assert AvroDeserializer(client())(message, topic("avro")) == {"a": 1}
    read = AvroDeserializer(client(), json.dumps(new))(message, topic("avro"))
    assert read == {"a": 1, "b": "none"}
    with pytest.raises(SchemaRegistryError) as refused:
        AvroSerializer(client(), json.dumps(record(field("c"))))({"c": 1}, topic("avro"))
    assert refused.value.http_status_code == 409
    assert client().get_versions("avro-value") == [1, 2]


def test_avro_with_a_reference_in_a_named_context(client):
    money = {"type": "record", "name": "a.Money", "fields": [field("cents", "long")]}
    client().register_schema(":.eu:money", Schema(json.dumps(money)))
    references = [SchemaReference("a.Money", ":.eu:money", 1)]
    schema = Schema(json.dumps(record(field("total", "a.Money"))), references=references)
    value = {"total": {"cents": 5}}
    message = AvroSerializer(client(), schema)(value, topic(":.eu:orders"))
    assert AvroDeserializer(client())(message, topic(":.eu:orders")) == value


def test_an_id_in_a_header(client):
    headers = []
    settings = {"schema.id.serializer": header_schema_id_serializer}
    serializer = AvroSerializer(client(), json.dumps(record(field("s", "string"))), conf=settings)
    message = serializer({"s": "unframed"}, topic("header", headers))
    assert message == b"\x10unframed"
    assert AvroDeserializer(client())(message, topic("header", headers)) == {"s": "unframed"}


def test_json_with_a_reference(client):
    client().register_schema("name", Schema('{"type": "string"}', "JSON"))
    text = json.dumps({"title": "P", "type": "object", "properties": {"n": {"$ref": "name.json"}}})
    schema = Schema(text, "JSON", [SchemaReference("name.json", "name", 1)])
    message = JSONSerializer(schema, client())({"n": "Ünï"}, topic("json"))
    read = JSONDeserializer(None, schema_registry_client=client())(message, topic("json"))
    assert read == {"n": "Ünï"}


def test_protobuf_arrives_as_a_descriptor_and_is_stored_as_text(client, shared, protos):
    _, order_class = protos
    order = order_class(items=[{"sku_code": "a"}], notes={"k": {"text": "t"}}, cash={"units": 3})
    message = ProtobufSerializer(order_class, client())(order, topic("proto"))
    reader = ProtobufDeserializer(order_class, schema_registry_client=client())
    assert reader(message, topic("proto")) == order
    stored = shared.json("show", "proto-value")
    assert stored["references"] == [
        {"name": "shop/item.proto", "subject": "shop/item.proto", "version": 1}
    ]
    for kept in ('tags: "PII"', 'json_name = "pan"', "optional string mail_address", "map<string"):
        assert kept in stored["schema"]
    assert "skuCode" not in shared.json("show", "shop/item.proto")["schema"]

    settings = {"auto.register.schemas": False, "use.latest.version": True}
    assert ProtobufSerializer(order_class, client(), settings)(order, topic("proto")) == message


def test_generated_code_finds_the_text_that_it_came_from(client, registry, protos):
    _, order_class = protos
    registry.register("shop/item.proto", ITEM, schemaType="PROTOBUF")
    references = [{"name": "shop/item.proto", "subject": "shop/item.proto", "version": 1}]
    added = registry.register("text-value", ORDER, schemaType="PROTOBUF", references=references)
    assert added["schema"] == ORDER
    order = order_class(card="1")
    for registers in (False, True):
        serializer = ProtobufSerializer(order_class, client(), {"auto.register.schemas": registers})
        message = serializer(order, topic("text"))
        assert int.from_bytes(message[1:5]) == added["id"]
    reader = ProtobufDeserializer(order_class, schema_registry_client=client())
    assert reader(message, topic("text")) == order
    serialized = registry.get(f"/schemas/ids/{added['id']}?format=serialized")["schema"]
    offer = body(serialized, schemaType="PROTOBUF", references=references)
    assert registry.post("/subjects/text-value", offer)["version"] == 1


def test_the_clients_administration(client):
    admin = client()
    schema = Schema(json.dumps(numbered(2)))
    admin.register_schema("admin", schema)
    assert admin.set_compatibility("admin", "FULL") == {"compatibility": "FULL"}
    assert admin.get_compatibility("admin") == "FULL"
    assert not admin.test_compatibility("admin", Schema(json.dumps(record(field("z")))))
    assert admin.test_compatibility_all_versions("admin", Schema(json.dumps(numbered(3))))
    assert admin.get_subjects(subject_prefix="adm") == ["admin"]
    assert admin.delete_subject("admin") == [1]
    assert admin.get_subjects(subject_prefix="adm", deleted_only=True) == ["admin"]
