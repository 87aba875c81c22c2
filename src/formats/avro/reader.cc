#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "formats/avro/avro.h"
#include "formats/avro/defaults.h"
#include "formats/avro/logical_types.h"
#include "formats/avro/names.h"
#include "formats/avro/properties.h"
#include "formats/avro/scope.h"
#include "schema/spelling.h"

namespace weir::avro {
namespace {

using Step = Scope::Step;

Status CheckName(std::string_view name, const Json& where, const Scope& scope) {
  if (IsName(name)) return {};
  return InvalidField(
      where, scope.Path(),
      "'{}' is not a valid name: it takes letters, digits and _, and no digit first", name);
}

Result<std::vector<std::string>> ReadStrings(const Json& json, std::string_view key,
                                             const Scope& scope) {
  if (!json[key].is_null()) WEIR_RETURN_IF_ERROR(scope.Require(json, key, Json::Kind::kArray));
  std::vector<std::string> strings;
  for (const Json& item : json[key].items()) {
    if (!item.is_string())
      return InvalidField(item, scope.Path(), "'{}' must hold only strings", key);
    strings.push_back(item.text());
  }
  return strings;
}

Result<Shape> ReadEnum(const Json& json, const Scope& scope) {
  WEIR_RETURN_IF_ERROR(scope.Require(json, "symbols", Json::Kind::kArray));
  EnumType result;
  WEIR_ASSIGN_OR_RETURN(result.symbols, ReadStrings(json, "symbols", scope));
  NameSet seen(result.symbols.size());
  for (const Json& symbol : json["symbols"].items()) {
    WEIR_RETURN_IF_ERROR(CheckName(symbol.text(), symbol, scope));
    if (!seen.Add(symbol.text())) {
      return InvalidField(symbol, scope.Path(), "the symbol '{}' is listed twice", symbol.text());
    }
  }
  if (const Json& fallback = json["default"]; !fallback.is_null()) {
    if (!fallback.is_string() || !std::ranges::contains(result.symbols, fallback.text())) {
      return InvalidField(fallback, scope.Path(), "the enum's default {} is none of its symbols",
                          ToJson(fallback));
    }
    result.fallback = fallback.text();
  }
  return result;
}

Result<Shape> ReadFixed(const Json& json, const Scope& scope) {
  WEIR_ASSIGN_OR_RETURN(const Json* given, scope.Require(json, "size"));
  const int64_t size = given->AsInt().value_or(-1);
  if (size >= 0 && std::in_range<int32_t>(size)) return FixedType{size};
  return InvalidField(*given, scope.Path(), "'size' must be a whole number of bytes, not {}",
                      ToJson(*given));
}

void AppendSourceType(const Json& json, std::string& out) {
  if (!json.is_array()) {
    const Json& word =
        !json.is_object() ? json : json[json["logicalType"].is_string() ? "logicalType" : "type"];
    out += word.text();
    return;
  }
  out += '[';
  for (const Json& branch : json.items()) {
    if (&branch != json.items().data()) out += ", ";
    AppendSourceType(branch, out);
  }
  out += ']';
}

// No two branches of a union may have the same.
std::string BranchKey(const Type& branch) {
  if (const auto* ref = branch.As<RefType>()) return "'" + ref->name + "'";
  return branch.name.empty() ? DetailedTypeName(branch) : "'" + branch.name + "'";
}

// The members of a field, sorted in one pass.
struct MemberParts {
  const Json* doc = nullptr;
  const Json* aliases = nullptr;
  const Json* default_value = nullptr;
  const Json* id = nullptr;
};

MemberParts SortMembers(const Json& member, Json& attributes) {
  MemberParts parts;
  for (const auto& [name, value] : member.members()) {
    const std::string_view key = name;
    if (key == "doc") {
      parts.doc = &value;
    } else if (key == "default") {
      parts.default_value = &value;
    } else if (key == "aliases") {
      parts.aliases = &value;
    } else if (key == "field-id") {
      parts.id = &value;
    } else if (key != "name" && key != "type") {
      attributes.Add(name, value);
    }
  }
  return parts;
}

class Reader {
 public:
  explicit Reader(const Origins& origins) : origins_(origins) {}

  Result<Reading> Read(Json source) && {
    Reading reading{.schema = {.format = "avro"}, .source = std::move(source)};
    WEIR_RETURN_IF_ERROR(ReadField(reading.source, {}, reading.schema.root));
    reading.schema.name = reading.schema.root.type->name;
    while (!defined_.empty()) {
      auto entry = defined_.extract(defined_.begin());
      reading.schema.named_types.emplace(std::move(entry.key()), std::move(entry.mapped().type));
    }
    reading.warnings = std::move(warnings_);
    return reading;
  }

 private:
  struct Definition {
    TypePtr type;       // until the definition ends, a reference or null
    size_t height = 0;  // levels beneath it, which count wherever it is used
  };

  // A Field is large, so it is filled where it will stay.
  Status ReadField(const Json& json, const Scope& scope, Field& field) {
    AppendSourceType(json, field.source_type);
    if (json.is_array()) return ReadUnion(json, scope, field);
    WEIR_ASSIGN_OR_RETURN(field.type, ReadType(json, scope));
    field.nullable = field.type->Is<NullType>();
    return {};
  }

  Status CheckDistinct(const Json& json, const Scope& scope, std::span<const TypePtr> branches) {
    if (branches.size() == 2 && branches[0]->Is<NullType>() != branches[1]->Is<NullType>())
      return {};
    std::unordered_set<std::string> keys;
    std::unordered_set<std::string> plain_keys;
    for (const auto& [item, branch] : std::views::zip(json.items(), branches)) {
      if (!keys.insert(BranchKey(*branch)).second) {
        return InvalidField(item, scope.Path(), "the union holds {} twice", BranchKey(*branch));
      }
      // A logical type keeps its carrier's name.
      if (branch->name.empty() &&
          !plain_keys.insert(BranchKey(branch->carrier ? *branch->carrier : *branch)).second) {
        warnings_.push_back({"ambiguous_union", scope.Path(),
                             Format("only a logical type tells {} from an earlier branch, which "
                                    "Avro's specification does not allow",
                                    BranchKey(*branch))});
      }
    }
    return {};
  }

  Status ReadUnion(const Json& json, const Scope& scope, Field& field) {
    std::vector<TypePtr> branches;
    branches.reserve(json.items().size());
    for (const Json& item : json.items()) {
      if (item.is_array()) return InvalidField(item, scope.Path(), "a union cannot hold a union");
      WEIR_ASSIGN_OR_RETURN(branches.emplace_back(), ReadType(item, scope));
    }
    WEIR_RETURN_IF_ERROR(CheckDistinct(json, scope, branches));
    const auto null = std::ranges::find_if(branches, &Type::Is<NullType>);
    if (null != branches.end()) {
      field.nullable = true;
      field.null_branch = null - branches.begin();
      if (branches.size() > 1) branches.erase(null);
    }
    field.type =
        branches.size() == 1 ? std::move(branches[0]) : MakeType(UnionType{std::move(branches)});
    return {};
  }

  Result<TypePtr> ReadType(const Json& json, const Scope& scope) {
    WEIR_RETURN_IF_ERROR(Reach(scope.depth, json));
    if (json.is_string()) return LookUp(json, scope);
    WEIR_ASSIGN_OR_RETURN(const Json* kind, scope.Require(json, "type", Json::Kind::kString));
    if (IsNamedKind(kind->text())) return DefineInItsFile(json, scope);
    auto made = std::make_shared<Type>();
    Type& type = *made;
    if (kind->text() == "array") {
      Field& element = type.shape.emplace<ListType>().element;
      WEIR_RETURN_IF_ERROR(ReadChild(json, "items", scope.Inner(Step::kElement), element));
      element.id = json["element-id"].AsInt();
      type.attributes = MembersExcept(json, {"type", "doc", "items", "element-id"});
      TakeProperties("element-", type.attributes, element);
    } else if (kind->text() == "map") {
      auto& [key, value] = type.shape.emplace<MapType>();
      WEIR_RETURN_IF_ERROR(ReadChild(json, "values", scope.Inner(Step::kValue), value));
      key.type = Primitives().at("string");
      key.id = json["key-id"].AsInt();
      value.id = json["value-id"].AsInt();
      type.attributes = MembersExcept(json, {"type", "doc", "values", "key-id", "value-id"});
      TakeProperties("key-", type.attributes, key);
      TakeProperties("value-", type.attributes, value);
    } else if (const TypePtr* primitive = FindPrimitive(kind->text())) {
      type.shape = (*primitive)->shape;
      type.attributes = MembersExcept(json, {"type", "doc"});
    } else {
      return LookUp(*kind, scope);
    }
    type.doc = json["doc"].text();
    return Finish(std::move(made), scope);
  }

  TypePtr Finish(TypePtr plain, const Scope& scope) {
    if (plain->attributes.Find("logicalType") == nullptr) return plain;
    return ApplyLogicalType(std::move(plain), scope.Path(), warnings_);
  }

  Status ReadChild(const Json& json, std::string_view key, const Scope& scope, Field& field) {
    WEIR_ASSIGN_OR_RETURN(const Json* type, scope.Require(json, key));
    return ReadField(*type, scope, field);
  }

  Result<TypePtr> LookUp(const Json& name, const Scope& scope) {
    if (const TypePtr* primitive = FindPrimitive(name.text())) return *primitive;
    auto found = defined_.find(Qualify(name.text(), scope.space));
    if (found == defined_.end()) found = defined_.find(name.text());
    if (found != defined_.end()) {
      WEIR_RETURN_IF_ERROR(Reach(scope.depth + found->second.height, name));
      TypePtr& type = found->second.type;
      if (!type) type = MakeType(RefType{found->first});
      return type;
    }
    if (IsNamedKind(name.text()) || name.text() == "array" || name.text() == "map") {
      return InvalidField(name, scope.Path(),
                          R"('{0}' needs an object of its own: {{"type": "{0}", ...}})",
                          name.text());
    }
    auto known = Primitives();
    for (const auto& [full_name, definition] : defined_) known.emplace(full_name, definition.type);
    return UnknownType("Avro", name, scope.Path(), known);
  }

  // An error's line is one of the file that defines the innermost type.
  Result<TypePtr> DefineInItsFile(const Json& json, const Scope& scope) {
    Result<TypePtr> type = Define(json, scope);
    if (type || std::exchange(error_is_placed_, true)) return type;
    const auto origin = origins_.find(DefinedName(json, scope.space));
    return origin == origins_.end() ? type : In(origin->second, std::move(type));
  }

  Result<TypePtr> Define(const Json& json, const Scope& scope) {
    auto made = std::make_shared<Type>();
    Type& type = *made;
    WEIR_RETURN_IF_ERROR(ReadNaming(json, scope, type));
    const auto [entry, is_new] = defined_.try_emplace(type.name);
    if (!is_new)
      return InvalidField(json["name"], scope.Path(), "'{}' is defined twice", type.name);
    Definition& definition = entry->second;
    const size_t deepest_outside = std::exchange(deepest_, scope.depth);
    const std::string_view kind = json["type"].text();
    WEIR_ASSIGN_OR_RETURN(
        type.shape, kind == "enum"    ? ReadEnum(json, scope)
                    : kind == "fixed" ? ReadFixed(json, scope)
                                      : ReadRecord(json, scope.InSpace(NamespaceOf(type.name))));
    const std::string_view content = kind == "enum"    ? "symbols"
                                     : kind == "fixed" ? "size"
                                                       : "fields";
    type.attributes = MembersExcept(json, {"type", "name", "namespace", "aliases", "doc", content,
                                           kind == "enum" ? "default" : content});
    definition.type = Finish(std::move(made), scope);
    definition.height = deepest_ - scope.depth;
    deepest_ = std::max(deepest_, deepest_outside);
    return definition.type;
  }

  Status ReadNaming(const Json& json, const Scope& scope, Type& type) {
    WEIR_ASSIGN_OR_RETURN(const Json* name, scope.Require(json, "name", Json::Kind::kString));
    type.name = DefinedName(json, scope.space);
    type.doc = json["doc"].text();
    WEIR_RETURN_IF_ERROR(CheckName(ShortName(type.name), *name, scope));
    if (FindPrimitive(type.name) != nullptr) {
      return InvalidField(*name, scope.Path(), "'{}' is the name of a primitive type", type.name);
    }
    const std::string_view space = NamespaceOf(type.name);
    const auto is_name = [](auto part) { return IsName(std::string_view(part)); };
    if (space != scope.space && !std::ranges::all_of(std::views::split(space, '.'), is_name)) {
      warnings_.push_back({"invalid_namespace", scope.Path(),
                           Format("some Avro libraries refuse the namespace '{}'", space)});
    }
    WEIR_ASSIGN_OR_RETURN(type.aliases, ReadStrings(json, "aliases", scope));
    for (std::string& alias : type.aliases) alias = Qualify(alias, space);
    return {};
  }

  Result<Shape> ReadRecord(const Json& json, const Scope& scope) {
    WEIR_ASSIGN_OR_RETURN(const Json* members, scope.Require(json, "fields", Json::Kind::kArray));
    StructType record;
    record.fields.reserve(std::min(members->items().size(), kMaxFields - fields_));
    NameSet names(members->items().size());
    for (const Json& member : members->items()) {
      if (++fields_ > kMaxFields) {
        return Fail(ErrorKind::kLimit, "{}more fields than the limit of {}", Place(member, ""),
                    kMaxFields);
      }
      WEIR_ASSIGN_OR_RETURN(const Json* name, scope.Require(member, "name", Json::Kind::kString));
      const Scope inner = scope.Inner(Step::kMember, name->text());
      if (!names.Add(name->text()))
        return InvalidField(*name, inner.Path(), "the name is used twice");
      WEIR_RETURN_IF_ERROR(CheckName(name->text(), *name, scope));
      WEIR_RETURN_IF_ERROR(ReadMember(member, inner, record.fields.emplace_back()));
    }
    return record;
  }

  Status ReadMember(const Json& json, const Scope& scope, Field& field) {
    WEIR_RETURN_IF_ERROR(ReadChild(json, "type", scope, field));
    const MemberParts parts = SortMembers(json, field.attributes);
    field.name = scope.member;
    if (parts.id != nullptr) field.id = parts.id->AsInt();
    if (parts.doc != nullptr) field.doc = parts.doc->text();
    if (parts.aliases != nullptr) {
      WEIR_ASSIGN_OR_RETURN(field.aliases, ReadStrings(json, "aliases", scope));
    }
    TakeProperties("", field.attributes, field);
    if (const Json* value = parts.default_value) {
      field.default_value = ReadDefault(field, *value);
      if (!field.default_value) {
        return InvalidField(*value, scope.Path(), "the default {} does not fit the type {}",
                            ToJson(*value), field.source_type);
      }
    }
    if (const Json* misplaced = field.attributes.Find("logicalType");
        misplaced != nullptr && !field.type->carrier) {
      warnings_.push_back({"logical_type_ignored", scope.Path(),
                           Format("the logicalType {} is beside 'type' instead of inside it, where "
                                  "Avro ignores it; read as {}",
                                  ToJson(*misplaced), TypeName(*field.type))});
    }
    return {};
  }

  Status Reach(size_t depth, const Json& where) {
    deepest_ = std::max(deepest_, depth);
    return ReadLimits::CheckDepth(depth, where);
  }

  const Origins& origins_;
  bool error_is_placed_ = false;
  size_t fields_ = 0;
  std::unordered_map<std::string, Definition> defined_;
  size_t deepest_ = 0;
  std::vector<Finding> warnings_;
};

}  // namespace

Result<Reading> Read(Json source, const Origins& origins) {
  return Reader(origins).Read(std::move(source));
}

}  // namespace weir::avro
