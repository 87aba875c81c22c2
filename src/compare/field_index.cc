#include "compare/field_index.h"

#include <unordered_set>

#include "base/text.h"

namespace weir {

FieldIndex::FieldIndex(const StructType& writer, Dialect dialect) : dialect_(dialect) {
  for (const Field& field : writer.fields) {
    by_name_[field.name] = &field;
    if (dialect.ignores_case) by_name_.emplace(ToLower(field.name), &field);
    if (dialect.ids_decide && field.id) by_id_.emplace(*field.id, &field);
  }
}

const Field* FieldIndex::SourceOf(const Field& reader) const {
  const bool by_id = dialect_.ids_decide && reader.id;
  if (by_id && by_id_.contains(*reader.id)) return by_id_.at(*reader.id);
  if (const Field* named = Named(reader.name)) return by_id && named->id ? nullptr : named;
  for (const std::string& alias : reader.aliases) {
    if (const Field* named = Named(alias)) return named;
  }
  return nullptr;
}

const Field* FieldIndex::Named(const std::string& name) const {
  auto found = by_name_.find(name);
  if (found == by_name_.end() && dialect_.ignores_case) found = by_name_.find(ToLower(name));
  return found == by_name_.end() ? nullptr : found->second;
}

std::vector<Sides<Field>> PairUp(Sides<StructType> structs, const FieldIndex& old_index,
                                 const FieldIndex& new_index) {
  std::unordered_map<const Field*, const Field*> old_of;
  std::unordered_set<const Field*> taken;
  const auto pair = [&](const Field* before, const Field* after) {
    if (before == nullptr || after == nullptr || old_of.contains(after)) return;
    if (taken.insert(before).second) old_of.emplace(after, before);
  };
  for (const Field& after : structs.after->fields) {
    const Field* before = old_index.SourceOf(after);
    if (before != nullptr && new_index.SourceOf(*before) == &after) pair(before, &after);
  }
  for (const Field& after : structs.after->fields) pair(old_index.SourceOf(after), &after);
  for (const Field& before : structs.before->fields) pair(&before, new_index.SourceOf(before));

  std::vector<Sides<Field>> pairs;
  pairs.reserve(structs.after->fields.size());
  for (const Field& after : structs.after->fields) pairs.push_back({old_of[&after], &after});
  for (const Field& before : structs.before->fields) {
    if (!taken.contains(&before)) pairs.push_back({&before, nullptr});
  }
  return pairs;
}

}  // namespace weir
