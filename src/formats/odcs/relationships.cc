#include "formats/odcs/relationships.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/odcs/declaration.h"
#include "schema/spelling.h"

namespace weir::odcs {
namespace {

// The custom property for a target whose name has more parts than `to` may have.
constexpr std::string_view kFullNameKey = "references";

// "a.b" for "a.b.c", and nothing for "c".
std::string_view Qualifier(std::string_view name) {
  return name.substr(0, name.contains('.') ? name.rfind('.') : 0);
}

bool IsIdentifier(std::string_view word) {
  const std::string lower = ToLower(word);
  return !lower.empty() && lower[0] > '9' &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == lower.npos;
}

// One reference may stand alone or in a list.
const std::string& OnlyReference(const Json& value) {
  return value.items().size() == 1 ? value.items()[0].text() : value.text();
}

// "a.b" for "schema/a/properties/b".
std::string Dotted(std::string_view reference) {
  if (reference.starts_with('/')) reference.remove_prefix(1);
  if (!reference.starts_with("schema/")) return std::string(reference);
  std::vector<std::string> ids;
  size_t index = 0;
  for (const auto part : std::views::split(reference, '/')) {
    if (index++ % 2 == 1) ids.emplace_back(part.begin(), part.end());
  }
  return Join(ids, ".");
}

std::vector<std::string> NamesOf(const Json& element) {
  std::vector<std::string> names;
  for (const std::string_view key : {"name", "physicalName", "id"}) {
    if (!element[key].text().empty()) names.push_back(ToLower(element[key].text()));
  }
  return names;
}

}  // namespace

void RelationshipReader::AddObject(const Json& object, const std::string& table) {
  for (const std::string& name : NamesOf(object)) indexes_.emplace(name, tables_.size());
  Table& added = tables_.emplace_back(table);
  for (const Json& property : object["properties"].items()) {
    const std::string& physical = property["physicalName"].text();
    for (const std::string& name : NamesOf(property)) {
      added.columns.emplace(name, physical.empty() ? property["name"].text() : physical);
    }
  }
}

std::optional<std::pair<std::string, std::string>> RelationshipReader::Find(
    std::string_view reference) const {
  const std::string dotted = ToLower(Dotted(reference));
  const auto index = indexes_.find(std::string(Qualifier(dotted)));
  if (index == indexes_.end()) return std::nullopt;
  const Table& table = tables_[index->second];
  const auto column = table.columns.find(std::string(ShortName(dotted)));
  if (column == table.columns.end()) return std::nullopt;
  return std::pair(table.name, column->second);
}

std::optional<std::string> RelationshipReader::Target(const Json& relationship) const {
  const std::string& to = OnlyReference(relationship["to"]);
  const Json* full = FindCustom(relationship, kFullNameKey);
  if (full != nullptr && ("." + full->text()).ends_with("." + to)) return full->text();
  if (const auto found = Find(to)) return found->first + "." + found->second;
  if (!to.contains('.') || to.contains('/') || to.contains('#')) return std::nullopt;
  return to;
}

std::optional<std::string> RelationshipReader::PlainTarget(const Json& relationship) const {
  const size_t ours = FindCustom(relationship, kFullNameKey) != nullptr ? 1 : 0;
  const Json rest = MembersExcept(relationship, {"type", "from", "to", "customProperties"});
  if (!rest.members().empty() || relationship["customProperties"].items().size() > ours) return {};
  // One that the writer could not make again stays as it is.
  std::optional<std::string> target = Target(relationship);
  const bool is_short = target && IsIdentifier(ShortName(*target)) &&
                        IsIdentifier(ShortName(Qualifier(*target))) &&
                        std::ranges::count(OnlyReference(relationship["to"]), '.') <= 1;
  return is_short ? target : std::nullopt;
}

std::optional<std::string> RelationshipReader::Source(const Json& relationship,
                                                      const std::string& table) const {
  const auto found = Find(OnlyReference(relationship["from"]));
  return found && found->first == table ? std::optional(found->second) : std::nullopt;
}

void RelationshipWriter::AddTable(const std::string& table, const StructType& columns) {
  const auto [entry, is_new] = by_last_name_.emplace(ToLower(ShortName(table)), Table{table});
  entry->second.is_ambiguous = !is_new;
  for (const Field& field : columns.fields) entry->second.columns.insert(ToLower(field.name));
}

bool RelationshipWriter::IsAmbiguous(std::string_view table) const {
  return by_last_name_.at(ToLower(ShortName(table))).is_ambiguous;
}

std::optional<Json> RelationshipWriter::Write(const std::string& reference,
                                              std::string_view from) const {
  const std::string_view table = Qualifier(reference);
  const std::string_view column = ShortName(reference);
  if (!IsIdentifier(ShortName(table)) || !IsIdentifier(column)) return std::nullopt;
  const std::string to = Format("{}.{}", ShortName(table), column);
  std::string_view space = Qualifier(from);  // in which the short name will be looked for
  std::string read_as = to;
  if (const auto own = by_last_name_.find(ToLower(ShortName(table))); own != by_last_name_.end()) {
    const Table& parent = own->second;
    if (parent.is_ambiguous || !parent.columns.contains(ToLower(column))) return std::nullopt;
    space = Qualifier(parent.name);
    read_as = by_last_name_.size() > 1 ? Format("{}.{}", parent.name, column) : "";
  }
  if (!space.empty() && table.contains('.') && !EqualsIgnoringCase(space, Qualifier(table))) {
    return std::nullopt;
  }
  Json relationship = Json::Object({{"type", "foreignKey"}, {"to", to}});
  if (read_as != reference) {
    relationship.Add("customProperties", Json::Array({CustomProperty(kFullNameKey, reference)}));
  }
  return relationship;
}

}  // namespace weir::odcs
