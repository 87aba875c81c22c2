#include "compare/field_index.h"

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

}  // namespace weir
