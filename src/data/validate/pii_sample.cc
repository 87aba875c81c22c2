#include "data/validate/pii_sample.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <set>

#include "base/code_points.h"
#include "base/text.h"
#include "data/column_types.h"
#include "data/validate/flat.h"
#include "data/validate/pii_values.h"
#include "schema/spelling.h"

namespace weir::data {
namespace {

constexpr int64_t kSampledRows = 10'000;
constexpr int64_t kSampledValues = 1'000;  // of a column
constexpr size_t kSampledBytes = 1'000;    // of a value
// Chance can make a few values pass where the share that it takes is high.
constexpr int64_t kFewestDoubtful = 3;
constexpr int kDoubtfulPercent = 30;

struct Column {
  std::string name;
  Path path;
  int64_t sampled = 0;
  std::vector<int64_t> matched;  // by kind
};

class Sampler {
 public:
  Sampler(const Schema& table, const Plan& plan, std::vector<ValueKind> kinds)
      : kinds_(std::move(kinds)) {
    for (const PlannedColumn& column : plan.columns) {
      if (column.protection) protected_.insert(column.name);
    }
    AddColumns(*table.root.type, "", {});
  }

  Status Read(const Source& source) {
    if (columns_.empty()) return {};
    Pass pass = {.columns = std::set<std::string>(), .in_order = true};
    for (const Column& column : columns_) pass.columns->insert(column.path.front().field);
    NextPart next = source.Start(pass, 1);
    while (!IsFull()) {
      WEIR_ASSIGN_OR_RETURN(const std::optional<Part> part, next());
      if (!part) break;
      WEIR_RETURN_IF_ERROR(part->decode([this](const Batch& batch) {
        const auto rows = batch.rows->Slice(0, kSampledRows - rows_);
        rows_ += rows->num_rows();
        for (Column& column : columns_) Sample(*rows, column);
        return Status();
      }));
    }
    return {};
  }

  std::vector<PiiColumn> Findings() const {
    std::vector<PiiColumn> found;
    for (const Column& column : columns_) {
      for (size_t i = 0; i < kinds_.size(); ++i) {
        const int least = kinds_[i].least_percent;
        const int64_t matched = column.matched[i];
        if (matched >= (least >= kDoubtfulPercent ? kFewestDoubtful : 1) &&
            matched * 100 >= least * column.sampled) {
          found.push_back({column.name, std::string(kinds_[i].name), matched, column.sampled});
        }
      }
    }
    return found;
  }

 private:
  void AddColumns(const Type& type, const std::string& name, const Path& path) {
    const auto enter = [&](const Field& field, const std::string& inner, Step::Kind kind) {
      Path longer = path;
      longer.push_back({kind, field.name});
      AddColumns(*field.type, inner, longer);
    };
    if (const auto* members = type.As<StructType>()) {
      // Two members of one name cannot be told apart by a path.
      std::multiset<std::string_view> names;
      for (const Field& field : members->fields) names.insert(field.name);
      for (const Field& field : members->fields) {
        if (names.count(field.name) == 1) {
          enter(field, FieldPath(name, field.name), Step::Kind::kField);
        }
      }
    } else if (const auto* list = type.As<ListType>()) {
      enter(list->element, ElementPath(name), Step::Kind::kElement);
    } else if (const auto* map = type.As<MapType>()) {
      enter(map->key, KeyPath(name), Step::Kind::kKey);
      enter(map->value, ValuePath(name), Step::Kind::kValue);
    } else if ((type.Is<StringType>() || type.Is<VariantType>() || TypeName(type) == "int64") &&
               !protected_.contains(name)) {
      columns_.push_back({name, path, 0, std::vector<int64_t>(kinds_.size())});
    }
  }

  bool IsFull() const {
    return rows_ == kSampledRows || std::ranges::all_of(columns_, [](const Column& column) {
             return column.sampled == kSampledValues;
           });
  }

  void Sample(const arrow::RecordBatch& rows, Column& column) {
    if (column.sampled == kSampledValues) return;
    const Flat flat = Flatten(rows, column.path);
    // A card's number may be held as an integer. A variant is read only where it is JSON text.
    const bool is_text = flat.values->type_id() == arrow::Type::STRING;
    if (!is_text && flat.values->type_id() != arrow::Type::INT64) return;
    const ColumnView values =
        encoder_.Encode(flat, is_text ? Encoding::kBytes : Encoding::kInteger);
    for (size_t i = 0; i < values.size && column.sampled < kSampledValues; ++i) {
      if (values.is_null(i)) continue;
      if (is_text) {
        Count(Trim(values.text(i)), column);
      } else {
        Count(std::to_string(values.integers[i]), column);
      }
    }
  }

  void Count(std::string_view value, Column& column) {
    if (value.empty()) return;
    ++column.sampled;
    size_t size = std::min(value.size(), kSampledBytes);
    while (size > 0 && size < value.size() && !StartsCodePoint(value[size])) --size;
    for (size_t i = 0; i < kinds_.size(); ++i) {
      if (!kinds_[i].test(value.substr(0, size))) continue;
      ++column.matched[i];
      return;
    }
  }

  std::vector<ValueKind> kinds_;
  std::set<std::string> protected_;
  std::vector<Column> columns_;
  Encoder encoder_;
  int64_t rows_ = 0;
};

}  // namespace

Result<std::vector<PiiColumn>> SampleForPii(const Source& source, const Plan& plan) {
  WEIR_ASSIGN_OR_RETURN(std::vector<ValueKind> kinds, MakeValueKinds());
  Sampler sampler(ModelSchema(*source.schema()), plan, std::move(kinds));
  WEIR_RETURN_IF_ERROR(sampler.Read(source));
  return sampler.Findings();
}

}  // namespace weir::data
