#include <ranges>
#include <unordered_set>

#include "base/text.h"
#include "formats/avro/avro.h"
#include "formats/avro/defaults.h"
#include "formats/avro/logical_types.h"
#include "formats/avro/names.h"
#include "schema/spelling.h"

namespace weir::avro {
namespace {

struct Scope {
  std::string path;
  std::string space;  // the enclosing namespace
  std::string hint;   // what to call a type that has no name
};

Scope RootScope(std::string_view schema_name) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(schema_name, '.')) {
    parts.push_back(MakeName(std::string_view(part)));
  }
  return {.hint = parts.empty() ? "Record" : Join(parts, ".")};
}

std::string_view PrimitiveName(const Type& type) {
  for (const auto& [name, primitive] : Primitives()) {
    if (type.shape.index() == primitive->shape.index() && TypeName(type) == TypeName(*primitive)) {
      return name;
    }
  }
  return "";
}

class Writer {
 public:
  Writer(const Schema& schema, const WriteOptions& options)
      : schema_(schema), options_(options), is_avro_(schema.format == "avro") {
    for (const auto& [name, type] : schema.named_types) type_names_.Reserve(name);
  }

  Conversion Write() && {
    Json json = WriteField(schema_.root, RootScope(schema_.name));
    if (json.is_object() && !schema_.root.doc.empty()) json.Set("doc", schema_.root.doc);
    return {ToPrettyJson(json), std::move(losses_).Take()};
  }

 private:
  // The type of any field, with null as a branch where it is nullable.
  Json WriteField(const Field& field, const Scope& scope) {
    losses_.Length(scope.path, field.constraints);
    losses_.Key(scope.path, field.constraints);
    losses_.Rules(scope.path, field.constraints);
    std::vector<Json> branches;
    if (const auto* choice = field.type->As<UnionType>()) {
      for (const TypePtr& branch : choice->branches) branches.push_back(WriteType(*branch, scope));
    } else {
      branches.push_back(WriteType(*field.type, scope));
    }
    if (field.nullable && !field.type->Is<NullType>()) {
      // Before Avro 1.12, a default had to be of the first branch.
      const bool last = !is_avro_ && field.default_value && !field.default_value->is_null();
      const size_t position = last ? branches.size() : field.null_branch;
      branches.insert(branches.begin() + static_cast<std::ptrdiff_t>(position), "null");
    }
    const bool was_union = is_avro_ && field.source_type.starts_with('[');
    if (branches.size() == 1 && !was_union) return std::move(branches[0]);
    return Json::Array(std::move(branches));
  }

  Json WriteType(const Type& written, const Scope& scope) {
    const Type& type = schema_.Resolve(written);
    if (!type.name.empty() && !defined_.insert(type.name).second) return type.name;
    const bool wants_fixed = options_.iceberg_profile && type.name.empty() &&
                             (type.Is<DecimalType>() || type.Is<UuidType>());
    if (is_avro_ && type.carrier && !wants_fixed) return WritePlain(*type.carrier, scope);
    std::optional<Type> carrier = ChooseCarrier(type, options_, scope.path, losses_);
    if (!carrier) return WritePlain(type, scope);
    carrier->doc = type.doc;
    for (const auto& [key, value] : type.attributes.members()) carrier->attributes.Set(key, value);
    return WritePlain(*carrier, scope);
  }

  Json WritePlain(const Type& type, const Scope& scope) {
    Json json = Json::Object({{"type", PrimitiveName(type)}});
    if (const auto* record = type.As<StructType>()) {
      const std::string space = Name("record", type, scope, json);
      json.Add("fields", WriteMembers(*record, scope.path, space));
    } else if (const auto* symbols = type.As<EnumType>()) {
      Name("enum", type, scope, json);
      json.Add("symbols", StringList(symbols->symbols));
      if (symbols->fallback) json.Add("default", *symbols->fallback);
    } else if (const auto* fixed = type.As<FixedType>()) {
      Name("fixed", type, scope, json);
      json.Add("size", fixed->size);
    } else if (const auto* list = type.As<ListType>()) {
      json.Set("type", "array");
      json.Add("items",
               WriteField(list->element, {ElementPath(scope.path), scope.space, scope.hint}));
      if (list->element.id) json.Add("element-id", *list->element.id);
    } else if (const auto* map = type.As<MapType>()) {
      WriteMap(*map, scope, json);
    }
    if (!type.doc.empty()) json.Set("doc", type.doc);
    for (const auto& [key, value] : type.attributes.members()) json.Add(key, value);
    if (json.members().size() == 1) return json["type"];
    return json;
  }

  void WriteMap(const MapType& map, const Scope& scope, Json& json) {
    const Scope key_scope{KeyPath(scope.path), scope.space, scope.hint + "_key"};
    const Scope value_scope{ValuePath(scope.path), scope.space, scope.hint};
    if (map.key.type->Is<StringType>()) {
      losses_.Length(key_scope.path, map.key.constraints);
      json.Set("type", "map");
      json.Add("values", WriteField(map.value, value_scope));
      if (map.key.id) json.Add("key-id", *map.key.id);
      if (map.value.id) json.Add("value-id", *map.value.id);
      return;
    }
    Json entry = Json::Object();
    Name("record", {}, {.space = scope.space, .hint = scope.hint + "_entry"}, entry);
    Json fields = Json::Array();
    fields.Push(WriteMember(map.key, "key", key_scope));
    fields.Push(WriteMember(map.value, "value", value_scope));
    entry.Add("fields", std::move(fields));
    json.Set("type", "array");
    json.Add("logicalType", "map");
    json.Add("items", std::move(entry));
  }

  // Starts a definition, and returns its namespace.
  std::string Name(std::string_view kind, const Type& type, const Scope& scope, Json& json) {
    const std::string hint = scope.hint + (Primitives().contains(ShortName(scope.hint)) ? "_" : "");
    const std::string name =
        type.name.empty() ? type_names_.Claim(Qualify(hint, scope.space)) : type.name;
    std::string space(NamespaceOf(name));
    json.Set("type", kind);
    json.Add("name", ShortName(name));
    if (space != scope.space) json.Add("namespace", space);
    Json aliases = Json::Array();
    for (const std::string& alias : type.aliases) {
      aliases.Push(alias.contains('.') || space.empty() ? alias : "." + alias);
    }
    if (!type.aliases.empty()) json.Add("aliases", std::move(aliases));
    if (!type.doc.empty()) json.Add("doc", type.doc);
    return space;
  }

  Json WriteMembers(const StructType& record, const std::string& path, const std::string& space) {
    const auto is_allowed = [this](const Field& field) {
      return is_avro_ || MakeName(field.name) == field.name;
    };
    UniqueNames names;
    for (const Field& field : record.fields) {
      if (is_allowed(field)) names.Reserve(field.name);
    }
    Json members = Json::Array();
    for (const Field& field : record.fields) {
      const std::string name = is_allowed(field) ? field.name : names.Claim(MakeName(field.name));
      const Scope scope{FieldPath(path, field.name), space, name};
      Json member = WriteMember(field, name, scope);
      if (name != field.name) {
        member.Set(options_.iceberg_profile ? "iceberg-field-name" : "original-name", field.name);
        losses_.Add("name", scope.path,
                    Format("Avro does not allow the name; written as {}", name));
      }
      members.Push(std::move(member));
    }
    return members;
  }

  Json WriteMember(const Field& field, const std::string& name, const Scope& scope) {
    Json json = Json::Object({{"name", name}});
    json.Add("type", WriteField(field, scope));
    if (!field.doc.empty()) json.Add("doc", field.doc);
    if (field.default_value) {
      if (auto value = WriteDefault(field, *field.default_value, options_)) {
        json.Add("default", *std::move(value));
      } else {
        losses_.NoPlace("default", scope.path, "the default " + ToJson(*field.default_value));
      }
    }
    if (!field.aliases.empty()) json.Add("aliases", StringList(field.aliases));
    if (!field.tags.empty()) json.Add("tags", StringList(field.tags));
    if (field.id) json.Add("field-id", *field.id);
    AddAttributes(field, scope.path, json);
    return json;
  }

  // Avro takes any attribute, but another format's must not pass for one of Avro's own.
  void AddAttributes(const Field& field, const std::string& path, Json& json) {
    static const std::unordered_set<std::string_view> kOwn = {
        "name", "type", "doc", "default", "aliases", "order", "tags", "field-id", "logicalType"};
    Json clashing = Json::Object();
    for (const auto& [key, value] : field.attributes.members()) {
      (!is_avro_ && kOwn.contains(key) ? clashing : json).Add(key, value);
    }
    losses_.Attributes(path, clashing);
  }

  const Schema& schema_;
  const WriteOptions& options_;
  bool is_avro_;  // whether the schema was read from Avro, and so keeps its encoding
  Losses losses_{"Avro"};
  UniqueNames type_names_;
  std::unordered_set<std::string> defined_;
};

}  // namespace

Result<Conversion> Write(const Schema& schema, const WriteOptions& options) {
  return Writer(schema, options).Write();
}

}  // namespace weir::avro
