#include "schema/values.h"

#include <algorithm>
#include <unordered_map>

namespace weir {
namespace {

class Respeller {
 public:
  explicit Respeller(Respelling respelling) : respelling_(respelling) {}

  std::optional<Json> OfField(const Field& field, const Json& value) {
    if (value.is_null()) return field.nullable ? std::optional(value) : std::nullopt;
    return OfType(*field.type, value);
  }

 private:
  std::optional<Json> OfType(const Type& type, const Json& value) {
    if (const auto* choice = type.As<UnionType>()) return OfUnion(*choice, value);
    if (const auto* list = type.As<ListType>()) return OfList(*list, value);
    if (!value.is_object()) return respelling_(type, value);
    if (const auto* members = type.As<StructType>()) return OfStruct(*members, value);
    if (const auto* map = type.As<MapType>()) return OfMap(*map, value);
    return type.Is<RefType>() ? value : respelling_(type, value);
  }

  std::optional<Json> OfUnion(const UnionType& choice, const Json& value) {
    for (const TypePtr& branch : choice.branches) {
      if (auto result = OfType(*branch, value)) return result;
      if (--retries_ < 0) break;
    }
    return std::nullopt;
  }

  std::optional<Json> OfList(const ListType& list, const Json& value) {
    if (!value.is_array()) return std::nullopt;
    Json result = Json::Array();
    for (const Json& item : value.items()) {
      auto element = OfField(list.element, item);
      if (!element) return std::nullopt;
      result.Push(*std::move(element));
    }
    return result;
  }

  std::optional<Json> OfMap(const MapType& map, const Json& value) {
    Json result = Json::Object();
    for (const auto& [key, given] : value.members()) {
      auto entry = OfField(map.value, given);
      if (!entry) return std::nullopt;
      result.Add(key, *std::move(entry));
    }
    return result;
  }

  std::optional<Json> OfStruct(const StructType& members, const Json& value) {
    std::unordered_map<std::string_view, const Json*> given;
    for (const Json::Member& member : value.members()) given.emplace(member.key, &member.value);
    Json result = Json::Object();
    for (const Field& field : members.fields) {
      const auto found = given.find(field.name);
      if (found == given.end() && field.default_value) continue;
      auto member = found == given.end() ? std::nullopt : OfField(field, *found->second);
      if (!member) return std::nullopt;
      result.Add(field.name, *std::move(member));
    }
    return result;
  }

  Respelling respelling_;
  int retries_ = 100'000;  // unions inside unions could otherwise take exponential time
};

}  // namespace

std::optional<Json> Respell(const Field& field, const Json& value, Respelling respelling) {
  return Respeller(respelling).OfField(field, value);
}

}  // namespace weir
