#include "formats/avro/linker.h"

#include "formats/avro/idl.h"
#include "formats/avro/idl_lexer.h"
#include "formats/avro/names.h"

namespace weir::avro {
namespace {

bool IsDefinition(const Json& type) {
  return IsNamedKind(type["type"].text()) && type["name"].is_string();
}

// The member that holds the type inside an array, a map or a bare {"type": ...}.
std::string_view InnerKey(const Json& type) {
  const std::string& kind = type["type"].text();
  return kind == "array" ? "items" : kind == "map" ? "values" : "type";
}

Json Like(const Json& original, Json value) {
  value.set_line(original.line());
  return value;
}

// `object` with another value under `key`. The old value, which may be large, is not copied.
Json With(const Json& object, std::string_view key, Json value) {
  Json result = Like(object, Json::Object());
  for (const auto& [name, old] : object.members()) result.Add(name, name == key ? Json() : old);
  result.Set(key, std::move(value));
  return result;
}

}  // namespace

bool IsIdl(Input& input) {
  if (input.HasSuffix(".avdl")) return true;
  return input.Text() &&
         (StartsLikeIdl(*input.Text()) || IdlLexer(*input.Text()).Next().text == "enum");
}

bool IsProtocol(const Json& tree) { return HasAny(tree, {"protocol"}) && !HasAny(tree, {"type"}); }

std::string NamespaceOfUnit(const Json& unit) {
  const std::string& name = unit["protocol"].text();
  return name.contains('.') ? std::string(NamespaceOf(name)) : unit["namespace"].text();
}

Result<Json> ParseUnit(Input& input) {
  if (IsIdl(input)) return input.Text().and_then(ParseIdl);
  WEIR_ASSIGN_OR_RETURN(const Json tree, input.Tree());
  if (!IsProtocol(tree)) return Json::Object({{"schema", tree}});
  WEIR_RETURN_IF_ERROR(Require(tree, "protocol", "", Json::Kind::kString));
  if (HasAny(tree, {"types"})) WEIR_RETURN_IF_ERROR(Require(tree, "types", "", Json::Kind::kArray));
  for (const Json& type : tree["types"].items()) {
    if (!IsDefinition(type)) return InvalidAt(type, "a protocol's types must be named types");
  }
  return MembersExcept(tree, {"schema", "imports"});
}

Status Linker::AddMain(const Json& unit, const std::string& file) {
  main_ = file;
  files_.insert(file);
  return AddUnit(unit, file, 0);
}

Status Linker::AddUnit(const Json& unit, const std::string& file, size_t depth) {
  const std::string space = NamespaceOfUnit(unit);
  std::vector<const Json*> types = {&unit["schema"]};
  for (const Json& type : unit["schema"].items()) types.push_back(&type);
  for (const Json& type : unit["types"].items()) types.push_back(&type);
  for (const Json* type : types) {
    if (IsDefinition(*type)) declared_.push_back(DefinedName(*type, space));
  }
  WEIR_RETURN_IF_ERROR(Collect(unit["schema"], space, file));
  WEIR_RETURN_IF_ERROR(Collect(unit["types"], space, file));
  for (const auto& [name, message] : unit["messages"].members()) {
    WEIR_RETURN_IF_ERROR(Collect(message["response"], space, file));
    for (const Json& parameter : message["request"].items()) {
      WEIR_RETURN_IF_ERROR(Collect(parameter["type"], space, file));
    }
  }
  for (const Json& path : unit["imports"].items()) {
    WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth + 1, path));
    const Result<ImportedFile> imported = importer_.ByPath(path.text(), file);
    if (!imported) {
      return std::unexpected(imported.error().In(Place(path, "") + "the import " + path.text()));
    }
    WEIR_RETURN_IF_ERROR(AddFile(*imported, depth + 1));
  }
  return {};
}

Status Linker::AddFile(const ImportedFile& file, size_t depth) {
  if (!files_.insert(file.name).second) return {};
  Input input(file.bytes, file.name);
  WEIR_ASSIGN_OR_RETURN(Json unit, In(file.name, ParseUnit(input)));
  return In(file.name, AddUnit(units_.emplace_back(std::move(unit)), file.name, depth));
}

Status Linker::Collect(const Json& type, std::string_view space, const std::string& file) {
  for (const Json& branch : type.items()) WEIR_RETURN_IF_ERROR(Collect(branch, space, file));
  if (!type.is_object()) return {};
  if (!IsDefinition(type)) return Collect(type[InnerKey(type)], space, file);
  const std::string name = DefinedName(type, space);
  const auto [known, is_new] = definitions_.emplace(name, &type);
  if (!is_new) {
    // Files that each stand alone often repeat a type that they share.
    const std::string& other = origins_.contains(name) ? origins_.at(name) : main_;
    if (other == file) return InvalidAt(type, "'{}' is defined twice", name);
    if (MembersExcept(type, {"name", "namespace", "doc"}) !=
        MembersExcept(*known->second, {"name", "namespace", "doc"})) {
      return InvalidAt(type, "'{}' is defined otherwise in {}", name, other);
    }
    return {};
  }
  if (file != main_) origins_.emplace(name, file);
  for (const Json& field : type["fields"].items()) {
    WEIR_RETURN_IF_ERROR(Collect(field["type"], NamespaceOf(name), file));
  }
  return {};
}

Result<std::optional<std::string>> Linker::Resolve(const std::string& name,
                                                   std::string_view space) {
  const std::vector<std::string> meanings = {Qualify(name, space), name};
  for (const std::string& full_name : meanings) {
    if (definitions_.contains(full_name)) return full_name;
  }
  if (gave_up_ || IsNamedKind(name) || name == "array" || name == "map") return std::nullopt;
  for (const std::string& full_name : meanings) {
    const Result<ImportedFile> file = importer_.ById(full_name);
    if (file) WEIR_RETURN_IF_ERROR(AddFile(*file, 0));
    if (!file && file.error().kind != ErrorKind::kNotFound) return std::unexpected(file.error());
    if (definitions_.contains(full_name)) return full_name;
  }
  gave_up_ = true;
  return std::nullopt;
}

Status Linker::CheckNames(const Json& type, std::string_view space) {
  for (const Json& branch : type.items()) WEIR_RETURN_IF_ERROR(CheckNames(branch, space));
  if (type.is_object() && !IsDefinition(type)) return CheckNames(type[InnerKey(type)], space);
  if (!type.is_string() || Primitives().contains(type.text())) return {};
  WEIR_ASSIGN_OR_RETURN(const std::optional<std::string> full_name, Resolve(type.text(), space));
  return full_name ? Status() : UnknownType("Avro", type, "", Primitives());
}

Result<Json> Linker::Link(const Json& type, std::string_view space) {
  placed_.clear();
  return Expand(type, space, 0);
}

Result<Json> Linker::Expand(const Json& type, std::string_view space, size_t depth) {
  // Read counts levels exactly; this only bounds the stack.
  WEIR_RETURN_IF_ERROR(ReadLimits::CheckDepth(depth / 3, {}));
  if (type.is_array()) {
    Json branches = Like(type, Json::Array());
    for (const Json& branch : type.items()) {
      WEIR_ASSIGN_OR_RETURN(Json expanded, Expand(branch, space, depth + 1));
      branches.Push(std::move(expanded));
    }
    return branches;
  }
  if (IsDefinition(type)) return ExpandNamed(DefinedName(type, space), type, depth);
  if (type.is_object() && InnerKey(type) != "type") {
    return ExpandMember(type, InnerKey(type), space, depth);
  }
  const Json& name = type.is_object() ? type["type"] : type;
  if (!name.is_string() || Primitives().contains(name.text())) return type;
  WEIR_ASSIGN_OR_RETURN(const std::optional<std::string> full_name, Resolve(name.text(), space));
  return full_name ? ExpandNamed(*full_name, type, depth) : type;
}

Result<Json> Linker::ExpandNamed(const std::string& name, const Json& use, size_t depth) {
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) return use;
  if (!placed_.insert(name).second) return Like(use, name);
  const Json& definition = *found->second;
  const std::string_view space = NamespaceOf(name);
  Json fields = Like(definition["fields"], Json::Array());
  for (const Json& field : definition["fields"].items()) {
    WEIR_ASSIGN_OR_RETURN(Json expanded, ExpandMember(field, "type", space, depth + 1));
    fields.Push(std::move(expanded));
  }
  Json placed =
      definition["fields"].is_array() ? With(definition, "fields", std::move(fields)) : definition;
  placed.Set("namespace", space);
  return placed;
}

Result<Json> Linker::ExpandMember(const Json& holder, std::string_view key, std::string_view space,
                                  size_t depth) {
  if (holder.Find(key) == nullptr) return holder;
  WEIR_ASSIGN_OR_RETURN(Json type, Expand(holder[key], space, depth + 1));
  return With(holder, key, std::move(type));
}

}  // namespace weir::avro
