#include "hub/inspect.h"

#include "formats/common/writing.h"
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
  if (const auto* choice = type.As<UnionType>()) {
    Json branches = Json::Array();
    for (const TypePtr& branch : choice->branches) branches.Push(BranchName(*branch));
    row.Add("branches", std::move(branches));
  }
}

void AddFieldDetails(const Field& field, Json& row) {
  if (field.constraints.max_length) row.Add("length", *field.constraints.max_length);
  if (field.constraints.key_position) row.Add("key_position", *field.constraints.key_position);
  if (field.id) row.Add("id", *field.id);
  if (field.default_value) row.Add("default", *field.default_value);
  if (!field.aliases.empty()) row.Add("aliases", StringList(field.aliases));
  if (!field.doc.empty()) row.Add("doc", field.doc);
  if (!field.tags.empty()) row.Add("tags", StringList(field.tags));
  if (!field.source_type.empty()) row.Add("source_type", field.source_type);
}

}  // namespace

Json InspectionReport(const Schema& schema, const FlatSchema& flat) {
  Json rows = Json::Array();
  for (const auto& [path, field, type] : flat.fields) {
    Json row = Json::Object({{"path", path},
                             {"type", TypeName(*type)},
                             {"nullable", field == nullptr || field->nullable}});
    AddTypeDetails(*type, row);
    if (field != nullptr) AddFieldDetails(*field, row);
    rows.Push(std::move(row));
  }
  Json one = Json::Object({{"name", schema.name}, {"format", schema.format}});
  one.Add("fields", std::move(rows));
  Json schemas = Json::Array();
  schemas.Push(std::move(one));
  Json report = Json::Object();
  report.Add("schemas", std::move(schemas));
  return report;
}

}  // namespace weir::hub
