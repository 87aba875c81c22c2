#include "hub/sync/columns.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/common/table_fit.h"
#include "formats/formats.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::hub::sync {

Result<Rewritten> AsColumns(const Schema& schema) {
  WEIR_ASSIGN_OR_RETURN(Conversion spark, WriteSchema(schema, SchemaFormat::kSpark));
  WEIR_ASSIGN_OR_RETURN(const Document read, ReadSchema(spark.text, {SchemaFormat::kSpark}));
  std::map<std::string, std::vector<std::string>> aliases;
  for (const FlatField& row : Flatten(schema).fields) {
    if (row.field != nullptr) aliases.emplace(row.path, row.field->aliases);
  }
  const auto restore = [&](const Field& /*before*/, Field& field, const std::string& path) {
    if (aliases.contains(path)) field.aliases = aliases.at(path);
    // The writer avoids names that need column mapping, but a table may have them already.
    const std::string original = field.attributes[kOriginalNameKey].text();
    if (!IsFrom(schema, SchemaFormat::kSpark) &&
        original.find_first_of(" ,;()=") != original.npos) {
      field.name = original;
    }
    return true;
  };
  WEIR_ASSIGN_OR_RETURN(Schema columns, Rewrite(read.schema, {.finish = restore}));
  std::erase_if(spark.losses, [](const Finding& loss) { return loss.rule != "type"; });
  return Rewritten{std::move(columns), std::move(spark.losses)};
}

std::string TypeOutline(const Field& field) {
  return DetailedTypeName(*field.type, field.constraints);
}

// NOLINTNEXTLINE(misc-no-recursion): reading has bounded the depth.
Json Outline(const Field& field) {
  const std::set<std::string> tags(field.tags.begin(), field.tags.end());
  Json outline = Json::Array({ToLower(field.name), TypeOutline(field), field.nullable, field.doc,
                              Json::Array({tags.begin(), tags.end()})});
  if (const auto* members = field.type->As<StructType>()) {
    for (const Field& member : members->fields) outline.Push(Outline(member));
  } else if (const auto* list = field.type->As<ListType>()) {
    outline.Push(Outline(list->element));
  } else if (const auto* map = field.type->As<MapType>()) {
    outline.Push(Outline(map->key));
    outline.Push(Outline(map->value));
  }
  return outline;
}

bool HaveSameColumns(const Schema& a, const Schema& b) {
  return std::ranges::equal(a.fields(), b.fields(), {}, Outline, Outline);
}

std::vector<const Field*> Counterparts(const std::vector<Field>& fields,
                                       const std::vector<Field>& others, bool by_id) {
  std::map<int64_t, const Field*> ids;
  std::map<std::string, const Field*> names;
  for (const Field& other : others) {
    if (by_id && other.id) ids.emplace(*other.id, &other);
    names.emplace(ToLower(other.name), &other);
  }
  std::vector<const Field*> found(fields.size());
  std::set<const Field*> taken;
  const auto offer = [&](size_t i, const auto& index, const auto& key) {
    const auto other = index.find(key);
    if (found[i] == nullptr && other != index.end() && taken.insert(other->second).second) {
      found[i] = other->second;
    }
  };
  for (size_t i = 0; i < fields.size(); ++i) {
    if (const std::optional<int64_t> id = fields[i].id) offer(i, ids, *id);
  }
  for (size_t i = 0; i < fields.size(); ++i) offer(i, names, ToLower(fields[i].name));
  for (size_t i = 0; i < fields.size(); ++i) {
    for (const std::string& alias : fields[i].aliases) offer(i, names, ToLower(alias));
  }
  return found;
}

std::string_view TagKey(std::string_view tag) { return tag.substr(0, tag.find('=')); }

}  // namespace weir::hub::sync
