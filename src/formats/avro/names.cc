#include "formats/avro/names.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "base/text.h"

namespace weir::avro {
namespace {

constexpr bool IsNameCharacter(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

constexpr auto kMayBeInName = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = c >= 0x80 || IsNameCharacter(static_cast<char>(c));
  return table;
}();

}  // namespace

const std::map<std::string_view, TypePtr>& Primitives() {
  static const std::map<std::string_view, TypePtr> kTypes = {
      {"null", MakeType(NullType{})},     {"boolean", MakeType(BooleanType{})},
      {"int", MakeType(IntegerType{32})}, {"long", MakeType(IntegerType{64})},
      {"float", MakeType(FloatType{32})}, {"double", MakeType(FloatType{64})},
      {"bytes", MakeType(BinaryType{})},  {"string", MakeType(StringType{})}};
  return kTypes;
}

const TypePtr* FindPrimitive(std::string_view name) {
  static const std::vector<std::pair<std::string_view, TypePtr>> kTypes(Primitives().begin(),
                                                                        Primitives().end());
  for (const auto& [word, type] : kTypes) {
    if (name.starts_with(word.front()) && name == word) return &type;
  }
  return nullptr;
}

bool IsNamedKind(std::string_view kind) {
  return kind == "record" || kind == "error" || kind == "enum" || kind == "fixed";
}

bool IsName(std::string_view name) {
  return !name.empty() && !IsDigit(name[0]) &&
         std::ranges::all_of(name, [](unsigned char c) { return kMayBeInName[c]; });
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
  std::string full_name;
  full_name.reserve(space.size() + 1 + name.size());
  full_name.append(space).append(1, '.').append(name);
  return full_name;
}

std::string DefinedName(const Json& definition, std::string_view space) {
  const Json& own = definition["namespace"];
  return Qualify(definition["name"].text(), own.is_string() ? own.text() : space);
}

}  // namespace weir::avro
