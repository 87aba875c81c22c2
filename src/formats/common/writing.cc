#include "formats/common/writing.h"

#include <algorithm>

#include "base/text.h"
#include "schema/constraints.h"
#include "schema/spelling.h"

namespace weir {

void Losses::Add(std::string_view rule, std::string_view path, std::string detail) {
  losses_.push_back({std::string(rule), std::string(path), std::move(detail)});
}

void Losses::NoPlace(std::string_view rule, std::string_view path, std::string_view what) {
  Add(rule, path, Format("{} has no place for {}", target_, what));
}

void Losses::Replaced(std::string_view path, const Type& original, const Type& written) {
  Add("type", path,
      Format("{} has no {}; written as {}", target_, DetailedTypeName(original),
             DetailedTypeName(written)));
}

void Losses::Attributes(std::string_view path, const Json& attributes) {
  std::vector<std::string> keys;
  for (const Json::Member& member : attributes.members()) keys.push_back(member.key);
  if (keys.empty()) return;
  NoPlace("attributes", path,
          (keys.size() == 1 ? "the attribute " : "the attributes ") + Join(keys, ", "));
}

void Losses::Length(std::string_view path, const Constraints& constraints) {
  if (!constraints.max_length) return;
  NoPlace("length", path, Format("the length of {} characters", *constraints.max_length));
}

void Losses::Key(std::string_view path, const Constraints& constraints) {
  if (constraints.key_position) NoPlace("key", path, "this field's part in the primary key");
}

void Losses::Rules(std::string_view path, const Constraints& constraints,
                   std::span<const std::string_view> held) {
  const Json rules = ValueRules(constraints);
  for (const auto& [key, value] : rules.members()) {
    if (!std::ranges::contains(held, key)) {
      NoPlace("constraint", path, Format("the constraint {}: {}", key, ToJson(value)));
    }
  }
}

bool UniqueNames::Reserve(const std::string& name) {
  return suffixes_.emplace(ignore_case_ ? ToLower(name) : name, 1).second;
}

std::string UniqueNames::Claim(const std::string& wanted) {
  std::string name = wanted;
  while (!Reserve(name)) {
    name = Format("{}_{}", wanted, ++suffixes_[ignore_case_ ? ToLower(wanted) : wanted]);
  }
  return name;
}

Shape WidenInteger(IntegerType integer) {
  const int bits = integer.bits + (integer.is_signed ? 0 : 1);
  if (bits > 64) return DecimalType{20, 0};
  return IntegerType{bits > 32 ? 64 : 32};
}

std::string GeometryName(const GeometryType& geometry) {
  const std::string head = geometry.is_geography ? "geography" : "geometry";
  return geometry.parameters.empty() ? head : Format("{}({})", head, geometry.parameters);
}

}  // namespace weir
