#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/avro/avro.h"
#include "formats/avro/defaults.h"
#include "formats/avro/logical_types.h"
#include "formats/avro/names.h"
#include "formats/avro/properties.h"
#include "schema/spelling.h"

namespace weir::avro {
namespace {

using enum Json::Kind;

struct Scope {
  std::string path;
  std::string_view space;  // the enclosing namespace
  size_t depth = 0;

  Scope Inner(std::string inner_path) const { return {std::move(inner_path), space, depth + 1}; }
};

Status CheckName(std::string_view name, const Json& where, const std::string& path) {
  if (IsName(name)) return {};
  return InvalidField(
      where, path, "'{}' is not a valid name: it takes letters, digits and _, and no digit first",
      name);
}

Result<std::vector<std::string>> ReadStrings(const Json& json, std::string_view key,
                                             const std::string& path) {
  if (!json[key].is_null()) WEIR_RETURN_IF_ERROR(Require(json, key, path, kArray));
  std::vector<std::string> strings;
  for (const Json& item : json[key].items()) {
    if (!item.is_string()) return InvalidField(item, path, "'{}' must hold only strings", key);
    strings.push_back(item.text());
  }
  return strings;
}

Result<Shape> ReadEnum(const Json& json, const std::string& path) {
  WEIR_RETURN_IF_ERROR(Require(json, "symbols", path, kArray));
  EnumType result;
  WEIR_ASSIGN_OR_RETURN(result.symbols, ReadStrings(json, "symbols", path));
  std::unordered_set<std::string_view> seen;
  for (const Json& symbol : json["symbols"].items()) {
    WEIR_RETURN_IF_ERROR(CheckName(symbol.text(), symbol, path));
    if (!seen.insert(symbol.text()).second) {
      return InvalidField(symbol, path, "the symbol '{}' is listed twice", symbol.text());
    }
  }
  if (const Json& fallback = json["default"]; !fallback.is_null()) {
    if (!fallback.is_string() || !seen.contains(fallback.text())) {
      return InvalidField(fallback, path, "the enum's default {} is none of its symbols",
                          ToJson(fallback));
    }
    result.fallback = fallback.text();
  }
  return result;
}

Result<Shape> ReadFixed(const Json& json, const std::string& path) {
  WEIR_ASSIGN_OR_RETURN(const Json* given, Require(json, "size", path));
  const int64_t size = given->AsInt().value_or(-1);
  if (size >= 0 && std::in_range<int32_t>(size)) return FixedType{size};
  return InvalidField(*given, path, "'size' must be a whole number of bytes, not {}",
                      ToJson(*given));
}

std::string SourceType(const Json& json) {
  if (json.is_object())
    return json[json["logicalType"].is_string() ? "logicalType" : "type"].text();
  if (!json.is_array()) return json.text();
  std::vector<std::string> branches;
  for (const Json& branch : json.items()) branches.push_back(SourceType(branch));
  return "[" + Join(branches, ", ") + "]";
}

// No two branches of a union may have the same.
std::string BranchKey(const Type& branch) {
  if (const auto* ref = branch.As<RefType>()) return Format("'{}'", ref->name);
  return branch.name.empty() ? DetailedTypeName(branch) : Format("'{}'", branch.name);
}

class Reader {
 public:
  explicit Reader(const Origins& origins) : origins_(origins) {}

  Result<Reading> Read(const Json& source) && {
    Reading reading{.schema = {.format = "avro"}, .source = source};
    WEIR_ASSIGN_OR_RETURN(reading.schema.root, ReadField(source, {}));
    reading.schema.name = reading.schema.root.type->name;
    for (auto& [name, definition] : defined_) {
      reading.schema.named_types.emplace(name, std::move(definition.type));
    }
    reading.warnings = std::move(warnings_);
    return reading;
  }

 private:
  struct Definition {
    TypePtr type;       // a reference, until the definition ends
    size_t height = 0;  // levels beneath it, which count wherever it is used
  };

  Result<Field> ReadField(const Json& json, const Scope& scope) {
    Field field{.source_type = SourceType(json)};
    if (json.is_array()) {
      WEIR_RETURN_IF_ERROR(ReadUnion(json, scope, field));
    } else {
      WEIR_ASSIGN_OR_RETURN(field.type, ReadType(json, scope));
      field.nullable = field.type->Is<NullType>();
    }
    return field;
  }

  Status ReadUnion(const Json& json, const Scope& scope, Field& field) {
    UnionType choice;
    std::unordered_set<std::string> keys;
    std::unordered_set<std::string> plain_keys;
    for (const Json& item : json.items()) {
      if (item.is_array()) return InvalidField(item, scope.path, "a union cannot hold a union");
      WEIR_ASSIGN_OR_RETURN(TypePtr branch, ReadType(item, scope));
      if (!keys.insert(BranchKey(*branch)).second) {
        return InvalidField(item, scope.path, "the union holds {} twice", BranchKey(*branch));
      }
      if (!plain_keys.insert(BranchKey(branch->carrier ? *branch->carrier : *branch)).second) {
        warnings_.push_back({"ambiguous_union", scope.path,
                             Format("only a logical type tells {} from an earlier branch, which "
                                    "Avro's specification does not allow",
                                    BranchKey(*branch))});
      }
      if (branch->Is<NullType>()) {
        field.nullable = true;
        field.null_branch = choice.branches.size();
      } else {
        choice.branches.push_back(std::move(branch));
      }
    }
    if (choice.branches.empty() && field.nullable) choice.branches = {Primitives().at("null")};
    field.type = choice.branches.size() == 1 ? choice.branches[0] : MakeType(std::move(choice));
    return {};
  }

  Result<TypePtr> ReadType(const Json& json, const Scope& scope) {
    WEIR_RETURN_IF_ERROR(Reach(scope.depth, json));
    if (json.is_string()) return LookUp(json, scope);
    WEIR_ASSIGN_OR_RETURN(const Json* kind, Require(json, "type", scope.path, kString));
    if (IsNamedKind(kind->text())) return DefineInItsFile(json, scope);
    Type type;
    if (kind->text() == "array") {
      WEIR_ASSIGN_OR_RETURN(Field element, ReadChild(json, "items", "element-id",
                                                     scope.Inner(ElementPath(scope.path))));
      type = {.shape = ListType{std::move(element)},
              .attributes = MembersExcept(json, {"type", "doc", "items", "element-id"})};
      TakeProperties("element-", type.attributes, std::get<ListType>(type.shape).element);
    } else if (kind->text() == "map") {
      WEIR_ASSIGN_OR_RETURN(
          Field value, ReadChild(json, "values", "value-id", scope.Inner(ValuePath(scope.path))));
      Field key{.type = Primitives().at("string"), .id = json["key-id"].AsInt()};
      type = {.shape = MapType{std::move(key), std::move(value)},
              .attributes = MembersExcept(json, {"type", "doc", "values", "key-id", "value-id"})};
      TakeProperties("key-", type.attributes, std::get<MapType>(type.shape).key);
      TakeProperties("value-", type.attributes, std::get<MapType>(type.shape).value);
    } else if (const auto primitive = Primitives().find(kind->text());
               primitive != Primitives().end()) {
      type = {.shape = primitive->second->shape,
              .attributes = MembersExcept(json, {"type", "doc"})};
    } else {
      return LookUp(*kind, scope);
    }
    type.doc = json["doc"].text();
    return ApplyLogicalType(MakeType(std::move(type)), scope.path, warnings_);
  }

  Result<Field> ReadChild(const Json& json, std::string_view type_key, std::string_view id_key,
                          const Scope& scope) {
    WEIR_ASSIGN_OR_RETURN(const Json* type, Require(json, type_key, scope.path));
    WEIR_ASSIGN_OR_RETURN(Field field, ReadField(*type, scope));
    field.id = json[id_key].AsInt();
    return field;
  }

  Result<TypePtr> LookUp(const Json& name, const Scope& scope) {
    if (const auto found = Primitives().find(name.text()); found != Primitives().end()) {
      return found->second;
    }
    auto found = defined_.find(Qualify(name.text(), scope.space));
    if (found == defined_.end()) found = defined_.find(name.text());
    if (found != defined_.end()) {
      WEIR_RETURN_IF_ERROR(Reach(scope.depth + found->second.height, name));
      return found->second.type;
    }
    if (IsNamedKind(name.text()) || name.text() == "array" || name.text() == "map") {
      return InvalidField(name, scope.path,
                          R"('{0}' needs an object of its own: {{"type": "{0}", ...}})",
                          name.text());
    }
    auto known = Primitives();
    for (const auto& [full_name, definition] : defined_) known.emplace(full_name, definition.type);
    return UnknownType("Avro", name, scope.path, known);
  }

  // An error's line is one of the file that defines the innermost type.
  Result<TypePtr> DefineInItsFile(const Json& json, const Scope& scope) {
    Result<TypePtr> type = Define(json, scope);
    if (type || std::exchange(error_is_placed_, true)) return type;
    const auto origin = origins_.find(DefinedName(json, scope.space));
    return origin == origins_.end() ? type : In(origin->second, std::move(type));
  }

  Result<TypePtr> Define(const Json& json, const Scope& scope) {
    WEIR_ASSIGN_OR_RETURN(Type type, ReadNaming(json, scope));
    const auto [entry, is_new] = defined_.emplace(type.name, MakeType(RefType{type.name}));
    if (!is_new) return InvalidField(json["name"], scope.path, "'{}' is defined twice", type.name);
    Definition& definition = entry->second;
    const size_t deepest_outside = std::exchange(deepest_, scope.depth);
    const std::string& kind = json["type"].text();
    WEIR_ASSIGN_OR_RETURN(
        type.shape, kind == "enum" ? ReadEnum(json, scope.path)
                    : kind == "fixed"
                        ? ReadFixed(json, scope.path)
                        : ReadRecord(json, {scope.path, NamespaceOf(type.name), scope.depth}));
    const std::string_view content = kind == "enum"    ? "symbols"
                                     : kind == "fixed" ? "size"
                                                       : "fields";
    type.attributes = MembersExcept(json, {"type", "name", "namespace", "aliases", "doc", content,
                                           kind == "enum" ? "default" : content});
    definition.type = ApplyLogicalType(MakeType(std::move(type)), scope.path, warnings_);
    definition.height = deepest_ - scope.depth;
    deepest_ = std::max(deepest_, deepest_outside);
    return definition.type;
  }

  Result<Type> ReadNaming(const Json& json, const Scope& scope) {
    WEIR_ASSIGN_OR_RETURN(const Json* name, Require(json, "name", scope.path, kString));
    Type type{.name = DefinedName(json, scope.space), .doc = json["doc"].text()};
    WEIR_RETURN_IF_ERROR(CheckName(ShortName(type.name), *name, scope.path));
    if (Primitives().contains(type.name)) {
      return InvalidField(*name, scope.path, "'{}' is the name of a primitive type", type.name);
    }
    const std::string_view space = NamespaceOf(type.name);
    const auto is_name = [](auto part) { return IsName(std::string_view(part)); };
    if (space != scope.space && !std::ranges::all_of(std::views::split(space, '.'), is_name)) {
      warnings_.push_back({"invalid_namespace", scope.path,
                           Format("some Avro libraries refuse the namespace '{}'", space)});
    }
    WEIR_ASSIGN_OR_RETURN(type.aliases, ReadStrings(json, "aliases", scope.path));
    for (std::string& alias : type.aliases) alias = Qualify(alias, space);
    return type;
  }

  Result<Shape> ReadRecord(const Json& json, const Scope& scope) {
    WEIR_ASSIGN_OR_RETURN(const Json* members, Require(json, "fields", scope.path, kArray));
    StructType record;
    std::unordered_set<std::string_view> names;
    for (const Json& member : members->items()) {
      WEIR_ASSIGN_OR_RETURN(const Json* name, limits_.AdmitField(member, scope.path, names));
      WEIR_RETURN_IF_ERROR(CheckName(name->text(), *name, scope.path));
      WEIR_ASSIGN_OR_RETURN(record.fields.emplace_back(),
                            ReadMember(member, scope.Inner(FieldPath(scope.path, name->text()))));
    }
    return record;
  }

  Result<Field> ReadMember(const Json& json, const Scope& scope) {
    WEIR_ASSIGN_OR_RETURN(Field field, ReadChild(json, "type", "field-id", scope));
    field.name = json["name"].text();
    field.doc = json["doc"].text();
    WEIR_ASSIGN_OR_RETURN(field.aliases, ReadStrings(json, "aliases", scope.path));
    field.attributes =
        MembersExcept(json, {"name", "type", "doc", "aliases", "default", "field-id"});
    TakeProperties("", field.attributes, field);
    if (const Json* value = json.Find("default")) {
      field.default_value = ReadDefault(field, *value);
      if (!field.default_value) {
        return InvalidField(*value, scope.path, "the default {} does not fit the type {}",
                            ToJson(*value), field.source_type);
      }
    }
    if (const Json* misplaced = json.Find("logicalType");
        misplaced != nullptr && !field.type->carrier) {
      warnings_.push_back({"logical_type_ignored", scope.path,
                           Format("the logicalType {} is beside 'type' instead of inside it, where "
                                  "Avro ignores it; read as {}",
                                  ToJson(*misplaced), TypeName(*field.type))});
    }
    return field;
  }

  Status Reach(size_t depth, const Json& where) {
    deepest_ = std::max(deepest_, depth);
    return ReadLimits::CheckDepth(depth, where);
  }

  const Origins& origins_;
  bool error_is_placed_ = false;
  ReadLimits limits_;
  std::unordered_map<std::string, Definition> defined_;
  size_t deepest_ = 0;
  std::vector<Finding> warnings_;
};

}  // namespace

Result<Reading> Read(const Json& source, const Origins& origins) {
  return Reader(origins).Read(source);
}

}  // namespace weir::avro
