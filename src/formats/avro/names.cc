#include "formats/avro/names.h"

#include <algorithm>
#include <map>

namespace weir::avro {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsNameCharacter(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

const std::map<std::string_view, TypePtr>& Primitives() {
  static const std::map<std::string_view, TypePtr> kTypes = {
      {"null", MakeType(NullType{})},     {"boolean", MakeType(BooleanType{})},
      {"int", MakeType(IntegerType{32})}, {"long", MakeType(IntegerType{64})},
      {"float", MakeType(FloatType{32})}, {"double", MakeType(FloatType{64})},
      {"bytes", MakeType(BinaryType{})},  {"string", MakeType(StringType{})}};
  return kTypes;
}

bool IsNamedKind(std::string_view kind) {
  return kind == "record" || kind == "error" || kind == "enum" || kind == "fixed";
}

bool IsName(std::string_view name) {
  return !name.empty() && !IsDigit(name[0]) &&
         std::ranges::all_of(name, [](char c) { return IsNameCharacter(c) || (c & 0x80) != 0; });
}

std::string MakeName(std::string_view name) {
  std::string made = name.empty() || IsDigit(name[0]) ? "_" : "";
  for (char c : name) {
    if ((c & 0xc0) != 0x80) made += IsNameCharacter(c) ? c : '_';
  }
  return made;
}

std::string_view NamespaceOf(std::string_view full_name) {
  const size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string Qualify(std::string_view name, std::string_view space) {
  if (name.starts_with('.')) return std::string(name.substr(1));
  if (name.contains('.') || space.empty()) return std::string(name);
  return std::string(space).append(".").append(name);
}

std::string DefinedName(const Json& definition, std::string_view space) {
  const Json& own = definition["namespace"];
  return Qualify(definition["name"].text(), own.is_string() ? own.text() : space);
}

}  // namespace weir::avro
