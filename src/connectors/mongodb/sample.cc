#include "connectors/mongodb/sample.h"

#include <algorithm>

#include "base/text.h"

namespace weir::connectors::mongodb {
namespace {

// These bound the memory, whatever the documents hold. Further keys count as data.
constexpr size_t kMostNames = 50'000;
constexpr size_t kMostNamesOfOnePlace = 2000;
constexpr size_t kDeepestPlace = 32;

// From BSON's type 1 on.
constexpr auto kAliases = std::to_array<std::string_view>(
    {"double", "string", "object", "array", "binData", "undefined", "objectId", "bool", "date",
     "null", "regex", "dbPointer", "javascript", "symbol", "javascriptWithScope", "int",
     "timestamp", "long", "decimal"});

std::string_view AliasOf(bson_type_t type) {
  if (type == BSON_TYPE_UNDEFINED) return "null";
  if (type >= BSON_TYPE_DOUBLE && type <= BSON_TYPE_DECIMAL128) return kAliases[type - 1];
  return type == BSON_TYPE_MINKEY ? "minKey" : "maxKey";
}

}  // namespace

Place& Ensure(std::unique_ptr<Place>& place) {
  if (!place) place = std::make_unique<Place>();
  return *place;
}

bool LooksLikeData(std::string_view key) {
  constexpr size_t kLongestName = 64;
  constexpr size_t kShortestHash = 12;
  if (key.empty() || key.size() > kLongestName || !IsUtf8(key)) return true;
  const bool is_address = key.find('@', 1) != key.npos || key.contains("://") ||
                          key.starts_with('/') || key.starts_with('+');
  const bool is_hash =
      key.size() >= kShortestHash && key.find_first_not_of("0123456789abcdefABCDEF-:") == key.npos;
  const bool is_number =
      key.find_first_not_of("0123456789-.,:_/ ") == key.npos && std::ranges::any_of(key, IsDigit);
  // Names have few digits, and those together: address2, sha256, revenue_2024.
  int runs = 0;
  for (size_t i = 0; i < key.size(); ++i) {
    if (IsDigit(key[i]) && (i == 0 || !IsDigit(key[i - 1]))) ++runs;
  }
  const bool has_many_digits = runs > 2 || std::ranges::count_if(key, IsDigit) > 4;
  return is_address || is_hash || is_number || has_many_digits;
}

void Sample::Add(const bson_t* document) {
  bson_iter_t member;
  if (!LoadLibmongoc()->bson.iter_init(&member, document)) return;
  ++root_.count;
  root_.types.insert("object");
  AddMembers(member, root_, 1);
}

void Sample::AddMembers(bson_iter_t& member, Place& place, size_t depth) {
  const auto& bson = LoadLibmongoc()->bson;
  ++place.objects;
  while (bson.iter_next(&member)) {
    const std::string key = bson.iter_key(&member);
    auto known = place.members.find(key);
    if (known == place.members.end() && names_ < kMostNames &&
        place.members.size() < kMostNamesOfOnePlace && !LooksLikeData(key)) {
      known = place.members.emplace(key, nullptr).first;
      ++names_;
    }
    AddValue(member, Ensure(known == place.members.end() ? place.entries : known->second), depth);
  }
}

void Sample::AddValue(const bson_iter_t& value, Place& place, size_t depth) {
  const auto& bson = LoadLibmongoc()->bson;
  const bson_type_t type = bson.iter_type(&value);
  ++place.count;
  place.types.insert(AliasOf(type));
  bson_iter_t inner;
  if (depth >= kDeepestPlace || !bson.iter_recurse(&value, &inner)) return;
  if (type == BSON_TYPE_DOCUMENT) return AddMembers(inner, place, depth + 1);
  while (bson.iter_next(&inner)) AddValue(inner, Ensure(place.elements), depth + 1);
}

}  // namespace weir::connectors::mongodb
