#include "hub/inspect.h"

#include "formats/common/writing.h"
#include "schema/constraints.h"
#include "schema/spelling.h"

namespace weir::hub {
namespace {

void AddTypeDetails(const Type& type, Json& row) {
  if (!type.name.empty()) row.Add("type_name", type.name);
  if (const auto* ref = type.As<RefType>()) row.Add("type_name", ref->name);
  if (const auto* time = type.As<TimeType>()) row.Add("unit", UnitName(time->unit));
  if (const auto* stamp = type.As<TimestampType>()) row.Add("unit", UnitName(stamp->unit));
  if (const auto* symbols = type.As<EnumType>()) row.Add("symbols", StringList(symbols->symbols));
  if (const auto* map = type.As<MapType>()) row.Add("key_type", TypeName(*map->key.type));
  if (const auto* interval = type.As<IntervalType>();
      interval != nullptr && !interval->range.empty()) {
    row.Add("range", interval->range);
  }
  if (const auto* geometry = type.As<GeometryType>()) row.Add("geometry", GeometryName(*geometry));
  if (const auto* choice = type.As<UnionType>()) {
    Json branches = Json::Array();
    for (const TypePtr& branch : choice->branches) branches.Push(BranchName(*branch));
    row.Add("branches", std::move(branches));
  }
}

void AddFieldDetails(const Field& field, Json& row) {
  if (field.constraints.max_length) row.Add("length", *field.constraints.max_length);
  if (field.constraints.key_position) row.Add("key_position", *field.constraints.key_position);
  if (field.constraints.padded) row.Add("padded", true);
  if (Json rules = ValueRules(field.constraints); !rules.members().empty()) {
    row.Add("constraints", std::move(rules));
  }
  if (field.id) row.Add("id", *field.id);
  if (field.default_value) row.Add("default", *field.default_value);
  if (!field.aliases.empty()) row.Add("aliases", StringList(field.aliases));
  if (!field.doc.empty()) row.Add("doc", field.doc);
  if (!field.tags.empty()) row.Add("tags", StringList(field.tags));
  if (!field.source_type.empty()) row.Add("source_type", field.source_type);
}

Json Rows(const std::vector<FlatField>& fields) {
  Json rows = Json::Array();
  for (const auto& [path, field, type] : fields) {
    Json row = Json::Object({{"path", path},
                             {"type", TypeName(*type)},
                             {"nullable", field == nullptr || field->nullable}});
    AddTypeDetails(*type, row);
    if (field != nullptr) AddFieldDetails(*field, row);
    rows.Push(std::move(row));
  }
  return rows;
}

}  // namespace

Json InspectionReport(const Schema& schema, const FlatParts& flat) {
  Json schemas = Json::Array();
  for (const FlatPart& part : flat.parts) {
    Json one = Json::Object({{"name", part.name}, {"format", schema.format}});
    const std::string& doc = part.root->doc.empty() ? part.root->type->doc : part.root->doc;
    if (!doc.empty()) one.Add("doc", doc);
    one.Add("fields", Rows(part.fields));
    schemas.Push(std::move(one));
  }
  Json report = Json::Object();
  report.Add("schemas", std::move(schemas));
  return report;
}

}  // namespace weir::hub
