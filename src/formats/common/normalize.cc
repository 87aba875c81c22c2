#include "formats/common/normalize.h"

#include <algorithm>
#include <array>
#include <map>

namespace weir {
namespace {

Json WithoutSpelling(const Json& json) {
  constexpr std::array<std::string_view, 8> kTypeKeys = {
      "type", "fields", "element", "key", "value", "elementType", "keyType", "valueType"};
  if (json.text().starts_with("decimal")) {
    std::string text = json.text();
    std::erase(text, ' ');
    return text;
  }
  if (!json.is_array() && !json.is_object()) return json;
  Json result = json.is_array() ? Json::Array() : Json::Object();
  for (const Json& item : json.items()) result.Push(WithoutSpelling(item));
  for (const auto& [key, value] : json.members()) {
    const bool is_empty = value.items().empty() && value.members().empty();
    if (key == "schema-id" || (is_empty && (key == "metadata" || key == "identifier-field-ids"))) {
      continue;
    }
    result.Add(key, std::ranges::contains(kTypeKeys, key) ? WithoutSpelling(value) : value);
  }
  return result;
}

}  // namespace

Json SortKeys(const Json& value) {
  if (!value.is_array() && !value.is_object()) return value;
  Json result = value.is_array() ? Json::Array() : Json::Object();
  for (const Json& item : value.items()) result.Push(SortKeys(item));
  std::map<std::string_view, const Json*> sorted;
  for (const Json::Member& member : value.members()) sorted.emplace(member.key, &member.value);
  for (const auto& [key, member] : sorted) result.Add(std::string(key), SortKeys(*member));
  return result;
}

Json NormalizeTableSchema(const Json& type) { return SortKeys(WithoutSpelling(type)); }

}  // namespace weir
