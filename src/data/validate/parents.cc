#include "data/validate/parents.h"

#include <arrow/array/array_base.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "data/column_types.h"
#include "data/or_throw.h"
#include "data/scan.h"

namespace weir::data {
namespace {

const Property& PropertyAt(const Property& object, const Path& path) {
  const Property* property = &object;
  for (const Step& step : path) {
    if (step.kind == Step::Kind::kField) {
      property = Members(property).Find(step.field);
    } else {
      property = step.kind == Step::Kind::kKey ? &property->entry.front() : ContentOf(property);
    }
  }
  return *property;
}

// What a text file needs in order to be read: the child's properties, under the parent's names.
Property ParentObject(const PlannedRule& rule, const Property& object) {
  Property parent{.name = rule.parent};
  for (const auto [path, name] : std::views::zip(rule.paths, rule.parent_columns)) {
    Property& column = parent.properties.emplace_back(PropertyAt(object, path));
    column.physical_name = name;
    column.key_position = 1;
  }
  return parent;
}

}  // namespace

Result<std::vector<Path>> ParentPaths(const PlannedRule& rule, const arrow::Schema& schema) {
  std::vector<Path> paths;
  for (const std::string& name : rule.parent_columns) {
    const auto is_named = [&](const auto& field) {
      return EqualsIgnoringCase(field->name(), name);
    };
    if (std::ranges::count_if(schema.fields(), is_named) != 1) {
      return Invalid("the rule '{}' on {} needs one column named {}", rule.name, rule.column, name);
    }
    paths.push_back({{.field = (*std::ranges::find_if(schema.fields(), is_named))->name()}});
  }
  return paths;
}

Result<std::vector<Flat>> ParentColumns(const arrow::RecordBatch& rows, std::span<const Path> paths,
                                        std::span<const Flat> children) {
  std::vector<Flat> columns = FlattenAll(rows, paths);
  for (const auto [column, child] : std::views::zip(columns, children)) {
    const auto converted = arrow::compute::Cast(*column.values, child.field->type());
    // Arrow's own message would quote the value.
    if (!converted.ok()) {
      return Invalid("the column {} holds values that are not of the type of {}",
                     column.field->name(), child.field->name());
    }
    column = {child.field, *converted};
  }
  return columns;
}

Status ReadParents(const std::filesystem::path& file, const Plan& plan, size_t index,
                   const Property& object, const arrow::Schema& schema, const CsvOptions& csv,
                   const Pace& pace, KeyRules& keys) {
  const PlannedRule& rule = plan.rules[index];
  WEIR_ASSIGN_OR_RETURN(const FileFormat format, FormatOfPath(file));
  const Property parent = ParentObject(rule, object);
  CsvOptions options = csv;
  options.delimiter = 0;
  WEIR_ASSIGN_OR_RETURN(const auto source, OpenSource(file, format, parent, options, pace));
  WEIR_ASSIGN_OR_RETURN(const auto paths, In(file.string(), ParentPaths(rule, *source->schema())));
  const std::vector<Flat> children = FlattenAll(
      *OrThrow(arrow::RecordBatch::MakeEmpty(arrow::schema(schema.fields()))), rule.paths);
  Pass pass{.stage = "reading parents", .columns = std::set<std::string>()};
  for (const Path& path : paths) pass.columns->insert(path.front().field);
  return Scan(*source, pass, pace, [&](int thread, const Batch& batch) -> Status {
    WEIR_ASSIGN_OR_RETURN(const auto columns,
                          In(file.string(), ParentColumns(*batch.rows, paths, children)));
    return keys.AddParents(thread, index, columns, nullptr);
  });
}

}  // namespace weir::data
