#include "contract/references.h"

#include <ranges>
#include <span>
#include <vector>

#include "base/text.h"

namespace weir {
namespace {

using Parts = std::span<const std::string>;

bool IsCalled(const Property& property, std::string_view word) {
  if (word.empty()) return false;
  return property.id == word || EqualsIgnoringCase(property.name, word) ||
         EqualsIgnoringCase(property.physical_name, word);
}

// The names or ids in a reference, from the outside in.
std::vector<std::string> Split(std::string_view reference) {
  if (reference.starts_with('/')) reference.remove_prefix(1);
  const bool qualified = reference.starts_with("schema/");
  std::vector<std::string> parts;
  size_t index = 0;
  for (const auto part : std::views::split(reference, qualified ? '/' : '.')) {
    if (!qualified || index++ % 2 == 1) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::unexpected<Error> NoSuchProperty(const Property& object, std::string_view reference) {
  std::vector<std::string_view> names;
  names.reserve(object.properties.size());
  for (const Property& member : object.properties) names.push_back(member.name);
  return Invalid("'{}' is not a property of {}{}", reference, object.name,
                 DidYouMean(reference.substr(reference.find_last_of("./") + 1), names));
}

}  // namespace

// By their ids and names in lower case, and in their order.
const References::ByWord& References::MembersOf(const Property& parent) {
  const auto [place, is_new] = members_.try_emplace(&parent);
  if (!is_new) return place->second;
  for (const Property& member : parent.properties) {
    for (const std::string* word : {&member.id, &member.name, &member.physical_name}) {
      if (!word->empty()) place->second[ToLower(*word)].push_back(&member);
    }
  }
  return place->second;
}

// The property that `parts` lead to, passing through lists, or null. `path` gains physical names.
const Property* References::Descend(const Property& from, Parts parts,
                                    std::vector<std::string>& path) {
  if (parts.empty()) return &from;
  if (!from.items.empty()) return Descend(from.items[0], parts, path);
  const ByWord& members = MembersOf(from);
  const auto alike = members.find(ToLower(parts[0]));
  if (alike == members.end()) return nullptr;
  for (const Property* member : alike->second) {
    if (!IsCalled(*member, parts[0])) continue;
    path.push_back(member->physical_name);
    return Descend(*member, parts.subspan(1), path);
  }
  return nullptr;
}

Result<const Property*> References::FindProperty(const Property& object,
                                                 std::string_view reference) {
  const std::vector<std::string> parts = Split(reference);
  const std::string whole(reference);
  std::vector<std::string> path;
  const Property* found = Descend(object, {&whole, 1}, path);  // a name may hold a dot
  if (found == nullptr && parts.size() > 1 && IsCalled(object, parts[0])) {
    found = Descend(object, Parts(parts).subspan(1), path);
  }
  if (found == nullptr && !parts.empty()) found = Descend(object, parts, path);
  if (found == nullptr) return NoSuchProperty(object, reference);
  return found;
}

Result<Target> References::FindTarget(std::string_view reference) {
  if (reference.contains('#')) {
    return Invalid("'{}' is in another file; name its table, as in 'db.table.column'", reference);
  }
  const std::vector<std::string> parts = Split(reference);
  if (parts.size() < 2) return Invalid("'{}' does not have the form 'table.column'", reference);
  for (const Property& object : contract_.objects) {
    if (!IsCalled(object, parts[0])) continue;
    std::vector<std::string> path;
    if (const Property* property = Descend(object, Parts(parts).subspan(1), path)) {
      return Target{object.physical_name, Join(path, "."), property};
    }
    // With more parts, the first may be a database of the same name.
    if (parts.size() > 2) break;
    if (!object.is_open) return NoSuchProperty(object, reference);
    return Target{object.physical_name, parts[1]};
  }
  if (reference.contains('/')) return Invalid("'{}' is not in this contract", reference);
  return Target{Join(Parts(parts).first(parts.size() - 1), "."), parts.back()};
}

}  // namespace weir
