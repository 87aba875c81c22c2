#include "data/parquet_rows.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "data/or_throw.h"

namespace weir {
namespace {

Json ToTree(const arrow::Scalar& value) {
  if (!value.is_valid) return {};
  const arrow::Type::type type = value.type->id();
  if (type == arrow::Type::STRUCT) {
    const auto& members = static_cast<const arrow::StructScalar&>(value).value;
    Json object = Json::Object();
    for (int i = 0; i < value.type->num_fields(); ++i) {
      object.Add(value.type->field(i)->name(), ToTree(*members[i]));
    }
    return object;
  }
  // A map is a list of keys with their values.
  if (arrow::is_list_like(type)) {
    const arrow::Array& items = *static_cast<const arrow::BaseListScalar&>(value).value;
    Json list = Json::Array();
    for (int64_t i = 0; i < items.length(); ++i) list.Push(ToTree(*OrThrow(items.GetScalar(i))));
    return list;
  }
  if (type == arrow::Type::BOOL) return static_cast<const arrow::BooleanScalar&>(value).value;
  return arrow::is_integer(type) ? Json::Number(value.ToString()) : Json(value.ToString());
}

std::vector<int> LeavesOf(const parquet::SchemaDescriptor& schema,
                          std::span<const std::string_view> columns) {
  const std::unordered_set<std::string_view> wanted(columns.begin(), columns.end());
  std::vector<int> leaves;
  for (int i = 0; i < schema.num_columns(); ++i) {
    if (wanted.contains(schema.GetColumnRoot(i)->name())) leaves.push_back(i);
  }
  return leaves;
}

void AppendRows(const arrow::RecordBatch& batch, std::vector<Json>& rows) {
  const auto& columns = batch.columns();
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    Json object = Json::Object();
    for (int i = 0; i < batch.num_columns(); ++i) {
      if (columns[i]->IsNull(row)) continue;
      object.Add(batch.column_name(i), ToTree(*OrThrow(columns[i]->GetScalar(row))));
    }
    if (!object.members().empty()) rows.push_back(std::move(object));
  }
}

std::vector<Json> ReadOrThrow(const std::filesystem::path& file,
                              std::span<const std::string_view> columns) {
  parquet::arrow::FileReaderBuilder builder;
  PARQUET_THROW_NOT_OK(builder.OpenFile(file.string()));
  const std::shared_ptr<parquet::FileMetaData> footer = builder.raw_reader()->metadata();
  std::vector<int> row_groups(footer->num_row_groups());
  std::ranges::iota(row_groups, 0);

  const auto reader = OrThrow(builder.Build());
  const auto batches =
      OrThrow(reader->GetRecordBatchReader(row_groups, LeavesOf(*footer->schema(), columns)));
  std::vector<Json> rows;
  while (const auto batch = OrThrow(batches->Next())) AppendRows(*batch, rows);
  return rows;
}

}  // namespace

Result<std::vector<Json>> ReadSparseParquet(const std::filesystem::path& file,
                                            std::span<const std::string_view> columns) {
  try {
    return ReadOrThrow(file, columns);
  } catch (const std::exception& error) {
    return Invalid("{}: not a readable Parquet file: {}", file.string(), error.what());
  }
}

}  // namespace weir
