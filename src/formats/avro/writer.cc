#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/limits.h"
#include "base/text.h"
#include "formats/avro/avro.h"
#include "formats/avro/defaults.h"
#include "formats/avro/fit.h"
#include "formats/avro/logical_types.h"
#include "formats/avro/names.h"
#include "formats/avro/properties.h"
#include "formats/avro/type_names.h"
#include "formats/common/definition_losses.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::avro {
namespace {

struct Scope {
  std::string path;
  std::string space;  // the enclosing namespace
  std::string hint;   // what to call a type that has no name
  size_t depth = 0;

  Scope Inner(std::string inner_path, std::string inner_hint) const {
    return {std::move(inner_path), space, std::move(inner_hint), depth + 1};
  }
};

std::string_view PrimitiveName(const Type& type) {
  for (const auto& [name, primitive] : Primitives()) {
    if (type.shape.index() == primitive->shape.index() && TypeName(type) == TypeName(*primitive)) {
      return name;
    }
  }
  return "";
}

// Whether Avro, or Weir in Avro, gives the attribute a meaning.
bool IsMemberKey(std::string_view key) {
  static const std::unordered_set<std::string_view> kKeys = {
      "name",  "type", "doc",      "default",     "aliases",
      "order", "tags", "field-id", "logicalType", "constraints"};
  return kKeys.contains(key);
}

bool IsTypeKey(std::string_view key) {
  static const std::unordered_set<std::string_view> kKeys = {
      "name",   "type", "doc",     "default",   "aliases", "namespace",   "fields",       "items",
      "values", "size", "symbols", "precision", "scale",   "logicalType", "adjust-to-utc"};
  return kKeys.contains(key) || key.starts_with("element-") || key.starts_with("key-") ||
         key.starts_with("value-") || key.starts_with("original-");
}

class Writer {
 public:
  Writer(const Schema& schema, const WriteOptions& options)
      : schema_(schema), options_(options), is_avro_(schema.format == "avro"), names_(schema) {}

  Result<Conversion> Write() && {
    const Field& root = schema_.root;
    Json json = WriteField(root, {.hint = schema_.name});
    if (failure_) return std::unexpected(*failure_);
    if (json.is_object() && !root.doc.empty()) json.Set("doc", root.doc);
    if (!json.is_object() && !root.doc.empty()) losses_->NoPlace("doc", "", "the schema's doc");
    if (!root.tags.empty()) losses_->NoPlace("tags", "", "the tags " + Join(root.tags, ", "));
    losses_->Length("", root.constraints);
    losses_->Rules("", root.constraints);
    LoseWhatOnlyMembersHave(root, "");
    return Conversion{ToPrettyJson(json), std::move(losses_).Take()};
  }

 private:
  struct Definition {
    std::string name;
    size_t id = 0;  // among losses_
  };

  // The type of any field, with null as a branch where it is nullable.
  Json WriteField(const Field& field, const Scope& scope) {
    const Branches fitted = BranchesOf(*field.type, schema_, options_);
    if (!Admit(fitted.list.size() + fitted.unions.size(), scope)) return {};
    ReportUnion(fitted, scope.path);
    std::vector<Json> branches;
    for (const Branch& branch : fitted.list) {
      Scope inner = scope;
      if (!fitted.unions.empty() && IsContainer(*branch.type)) {
        inner.path = FieldPath(scope.path, BranchName(*branch.type));
      }
      branches.push_back(branch.is_wrapped ? WriteWrapped(*branch.type, inner)
                                           : WriteType(*branch.type, inner));
    }
    if ((field.nullable || fitted.has_null) && !field.type->Is<NullType>()) {
      // Before Avro 1.12, a default had to be of the first branch.
      const bool last = !is_avro_ && field.default_value && !field.default_value->is_null();
      const size_t first = is_avro_ ? std::min(field.null_branch, branches.size()) : 0;
      branches.insert(last ? branches.end() : branches.begin() + static_cast<std::ptrdiff_t>(first),
                      "null");
    }
    const bool was_union = is_avro_ && field.source_type.starts_with('[');
    if (branches.size() == 1 && !was_union) return std::move(branches[0]);
    return Json::Array(std::move(branches));
  }

  // Only records, enums and fixed types can be shared; the others are written out at each use.
  bool Admit(size_t types, const Scope& scope) {
    written_ += types;
    if (failure_) return false;
    if (scope.depth > kMaxNesting) {
      failure_ = {ErrorKind::kLimit,
                  Format("Avro defines a type where it is first used, which nests this schema "
                         "beyond the limit of {} levels",
                         kMaxNesting)};
    } else if (!is_avro_ && written_ > kTypesPerField * kMaxFields) {
      failure_ = {ErrorKind::kLimit,
                  Format("as Avro it has more fields than the limit of {}", kMaxFields)};
    }
    return !failure_;
  }

  void ReportUnion(const Branches& fitted, const std::string& path) {
    if (fitted.is_merged) losses_->NoPlace("type", path, "a union's repeated or nested branches");
    if (std::ranges::any_of(fitted.list, &Branch::is_wrapped)) {
      losses_->Add("type", path,
                   "an Avro union holds each plain type once; the others are written as records");
    }
    for (const Type* choice : fitted.unions) {
      losses_->Attributes(path, choice->attributes);
      if (!choice->doc.empty()) losses_->NoPlace("doc", path, "a union's doc");
    }
  }

  Json WriteWrapped(const Type& type, const Scope& scope) {
    Json json = Json::Object();
    const std::string hint = Format("{}_{}", scope.hint, BranchName(type));
    Scope inner = scope.Inner(scope.path, "value");
    inner.space = Open("record", names_.Invent(hint, scope.space), scope, json);
    Json member = Json::Object({{"name", "value"}});
    member.Add("type", WriteType(type, inner));
    json.Add("fields", Json::Array(std::vector<Json>(1, member)));
    return json;
  }

  Json WriteType(const Type& type, const Scope& scope) {
    const bool is_named = type.Is<StructType>() || type.Is<EnumType>() || type.Is<FixedType>() ||
                          (is_avro_ && !type.name.empty());
    if (!is_named) return WriteDefinition(type, "", scope);
    Definition& definition = is_avro_ && !type.name.empty() ? by_name_[type.name] : by_type_[&type];
    if (!definition.name.empty()) {
      losses_.Reuse(definition.id, scope.path);
      return definition.name;
    }
    definition = {type.name.empty() ? names_.Invent(scope.hint, scope.space)
                                    : names_.Keep(type.name, scope.space),
                  losses_.Define(scope.path)};
    const size_t outer = losses_.Enter(definition.id);
    Json json = WriteDefinition(type, definition.name, scope);
    if (!type.name.empty() && definition.name != type.name &&
        definition.name != Qualify(type.name, scope.space)) {
      json.Set("original-name", type.name);
      losses_->Add("name", scope.path,
                   Format("Avro does not allow the type name {} here; written as {}", type.name,
                          definition.name));
    }
    losses_.Enter(outer);
    return json;
  }

  Json WriteDefinition(const Type& type, const std::string& name, const Scope& scope) {
    const bool wants_fixed = options_.iceberg_profile && type.name.empty() &&
                             (type.Is<DecimalType>() || type.Is<UuidType>());
    if (is_avro_ && type.carrier && !wants_fixed) {
      return WithAttributes(WritePlain(*type.carrier, name, scope), *type.carrier, scope.path);
    }
    std::optional<Type> carrier = ChooseCarrier(type, options_, scope.path, *losses_);
    if (!carrier) return WithAttributes(WritePlain(type, name, scope), type, scope.path);
    carrier->doc = type.doc;
    Json json = WritePlain(*carrier, name, scope);
    for (const auto& [key, value] : carrier->attributes.members()) json.Add(key, value);
    return WithAttributes(std::move(json), type, scope.path);
  }

  Json WithAttributes(Json json, const Type& type, const std::string& path) {
    AddAttributes(type.attributes, IsTypeKey, path, json);
    if (json.members().size() == 1) return json["type"];
    return json;
  }

  Json WritePlain(const Type& type, const std::string& name, const Scope& scope) {
    Json json = Json::Object({{"type", PrimitiveName(type)}});
    if (const auto* record = type.As<StructType>()) {
      Scope inner = scope;
      inner.space = OpenNamed("record", type, name, scope, json);
      json.Add("fields", WriteMembers(*record, inner));
    } else if (const auto* symbols = type.As<EnumType>()) {
      OpenNamed("enum", type, name, scope, json);
      WriteSymbols(*symbols, scope.path, json);
    } else if (const auto* fixed = type.As<FixedType>()) {
      OpenNamed("fixed", type, name, scope, json);
      json.Add("size", fixed->size);
    } else if (const auto* list = type.As<ListType>()) {
      const Scope inner = scope.Inner(ElementPath(scope.path), scope.hint);
      json.Set("type", "array");
      json.Add("items", WriteField(list->element, inner));
      AddElement("element-", list->element, inner.path, json);
    } else if (const auto* map = type.As<MapType>()) {
      WriteMap(*map, scope, json);
    }
    if (!type.doc.empty()) json.Set("doc", type.doc);
    return json;
  }

  void WriteSymbols(const EnumType& type, const std::string& path, Json& json) {
    const std::vector<std::string> symbols = is_avro_ ? type.symbols : AllowedNames(type.symbols);
    json.Add("symbols", StringList(symbols));
    Json originals = Json::Object();
    for (size_t i = 0; i < symbols.size(); ++i) {
      if (type.symbols[i] == type.fallback) json.Set("default", symbols[i]);
      if (symbols[i] == type.symbols[i]) continue;
      originals.Add(symbols[i], type.symbols[i]);
      losses_->Add("name", path,
                   Format("Avro does not allow the symbol {}; written as {}",
                          ToJson(type.symbols[i]), symbols[i]));
    }
    if (!originals.members().empty()) json.Add("original-symbols", std::move(originals));
  }

  void WriteMap(const MapType& map, const Scope& scope, Json& json) {
    const Scope key_scope = scope.Inner(KeyPath(scope.path), scope.hint + "_key");
    const Scope value_scope = scope.Inner(ValuePath(scope.path), scope.hint);
    if (map.key.type->Is<StringType>()) {
      json.Set("type", "map");
      json.Add("values", WriteField(map.value, value_scope));
      AddElement("key-", map.key, key_scope.path, json);
      AddElement("value-", map.value, value_scope.path, json);
      if (map.key.nullable) losses_->NoPlace("nullable", key_scope.path, "a null key");
      return;
    }
    Json entry = Json::Object();
    Open("record", names_.Invent(scope.hint + "_entry", scope.space), scope, entry);
    Json fields = Json::Array();
    fields.Push(WriteMember(map.key, "key", key_scope));
    fields.Push(WriteMember(map.value, "value", value_scope));
    entry.Add("fields", std::move(fields));
    json.Set("type", "array");
    json.Add("logicalType", "map");
    json.Add("items", std::move(entry));
  }

  void AddElement(const std::string& prefix, const Field& field, const std::string& path,
                  Json& holder) {
    if (field.id) holder.Add(prefix + "id", *field.id);
    PutProperties(prefix, field, holder);
    LoseWhatOnlyMembersHave(field, path);
  }

  void LoseWhatOnlyMembersHave(const Field& field, const std::string& path) {
    losses_->Attributes(path, field.attributes);
    if (field.default_value && !field.default_value->is_null()) {
      losses_->NoPlace("default", path, "the default " + ToJson(*field.default_value));
    }
  }

  // Starts a definition, and returns its namespace.
  static std::string Open(std::string_view kind, const std::string& name, const Scope& scope,
                          Json& json) {
    std::string space(NamespaceOf(name));
    json.Set("type", kind);
    json.Add("name", ShortName(name));
    if (space != scope.space) json.Add("namespace", space);
    return space;
  }

  // `name` is empty for a carrier that the writer made up.
  std::string OpenNamed(std::string_view kind, const Type& type, const std::string& name,
                        const Scope& scope, Json& json) {
    std::string space =
        Open(kind, name.empty() ? names_.Invent(scope.hint, scope.space) : name, scope, json);
    Json aliases = Json::Array();
    for (const std::string& alias : type.aliases) {
      aliases.Push(alias.contains('.') || space.empty() ? alias : "." + alias);
    }
    if (!type.aliases.empty()) json.Add("aliases", std::move(aliases));
    if (!type.doc.empty()) json.Add("doc", type.doc);
    return space;
  }

  Json WriteMembers(const StructType& record, const Scope& outer) {
    const std::vector<std::string> allowed =
        is_avro_ ? std::vector<std::string>() : AllowedNames(record.fields);
    Json members = Json::Array();
    for (size_t i = 0; i < record.fields.size(); ++i) {
      const Field& field = record.fields[i];
      const std::string& name = is_avro_ ? field.name : allowed[i];
      const Scope scope = outer.Inner(FieldPath(outer.path, field.name), name);
      Json member = WriteMember(field, name, scope);
      if (name != field.name) {
        member.Set(options_.iceberg_profile ? "iceberg-field-name" : "original-name", field.name);
        losses_->Add("name", scope.path,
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
      if (auto value = WriteDefault(field, *field.default_value, schema_, options_)) {
        json.Add("default", *std::move(value));
      } else {
        losses_->NoPlace("default", scope.path, "the default " + ToJson(*field.default_value));
      }
    }
    if (!field.aliases.empty()) json.Add("aliases", StringList(field.aliases));
    PutProperties("", field, json);
    if (field.id) json.Add("field-id", *field.id);
    AddAttributes(field.attributes, IsMemberKey, scope.path, json);
    return json;
  }

  // Avro takes any attribute, but another format's must not pass for one of Avro's own.
  void AddAttributes(const Json& attributes, bool (*is_avros)(std::string_view),
                     const std::string& path, Json& json) {
    Json clashing = Json::Object();
    for (const auto& [key, value] : attributes.members()) {
      const bool clashes = is_avros(key) && (!is_avro_ || json.Find(key) != nullptr);
      (clashes ? clashing : json).Add(key, value);
    }
    losses_->Attributes(path, clashing);
  }

  static constexpr size_t kTypesPerField = 4;

  const Schema& schema_;
  const WriteOptions& options_;
  bool is_avro_;  // whether the schema was read from Avro, and so keeps its encoding
  TypeNames names_;
  DefinitionLosses losses_{"Avro"};
  std::unordered_map<std::string, Definition> by_name_;
  std::unordered_map<const Type*, Definition> by_type_;
  size_t written_ = 0;
  std::optional<Error> failure_;
};

}  // namespace

Result<Conversion> Write(const Schema& schema, const WriteOptions& options) {
  return Writer(schema, options).Write();
}

}  // namespace weir::avro
