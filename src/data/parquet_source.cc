#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <parquet/schema.h>

#include <ranges>

#include "base/limits.h"
#include "data/column_types.h"
#include "data/or_throw.h"
#include "data/source.h"

namespace weir::data {
namespace {

using ArrowType = std::shared_ptr<arrow::DataType>;
using enum arrow::Type::type;

constexpr int64_t kBatchRows = 8192;
constexpr int64_t kBatchBytes = 2 << 20;

// Arrow has several layouts for one kind of value. The rest of Weir knows one of each.
class PlainTypes {
 public:
  explicit PlainTypes(const parquet::SchemaDescriptor& leaves) : leaves_(leaves) {}

  // Fields must come in the file's order. Each may be NULL, so that a NULL is a finding.
  std::shared_ptr<arrow::Field> Of(const arrow::Field& field, const Property* property) {
    return arrow::field(field.name(), Of(field.type(), property), true,
                        HoldsJson(field) ? field.metadata() : nullptr);
  }

 private:
  ArrowType Of(const ArrowType& type, const Property* property) {
    switch (type->id()) {
      case DICTIONARY:
        return Of(static_cast<const arrow::DictionaryType&>(*type).value_type(), property);
      case EXTENSION:
        return Of(static_cast<const arrow::ExtensionType&>(*type).storage_type(), property);
      case LIST:
      case LARGE_LIST:
      case FIXED_SIZE_LIST:
        return arrow::list(Of(*type->field(0), ContentOf(property)));
      case MAP: {
        const auto& map = static_cast<const arrow::MapType&>(*type);
        const ArrowType key = Of(map.key_type(), nullptr);
        return arrow::map(key, Of(*map.item_field(), ContentOf(property)));
      }
      case STRUCT: {
        const Members listed(property);
        arrow::FieldVector members;
        for (const auto& member : type->fields()) {
          members.push_back(Of(*member, listed.Find(member->name())));
        }
        return arrow::struct_(members);
      }
      default:
        return Leaf(type, property, *leaves_.Column(next_leaf_++));
    }
  }

  static ArrowType Leaf(const ArrowType& type, const Property* property,
                        const parquet::ColumnDescriptor& leaf) {
    // Spark's timestamps, which are instants.
    if (leaf.physical_type() == parquet::Type::INT96) {
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    }
    switch (type->id()) {
      case NA:  // what pandas writes for a column without a value
        return property ? FieldFor(*property, nullptr)->type() : arrow::utf8();
      case LARGE_STRING:
      case STRING_VIEW:
        return arrow::utf8();
      case LARGE_BINARY:
      case BINARY_VIEW:
      case FIXED_SIZE_BINARY:
        return arrow::binary();
      case HALF_FLOAT:
        return arrow::float32();
      case DECIMAL32:
      case DECIMAL64:
      case DECIMAL256:
        if (leaf.type_precision() > arrow::Decimal128Type::kMaxPrecision) return type;
        return arrow::decimal128(leaf.type_precision(), leaf.type_scale());
      default:
        return type;
    }
  }

  const parquet::SchemaDescriptor& leaves_;
  int next_leaf_ = 0;
};

class ParquetSource : public Source {
 public:
  ParquetSource(DataFile file, const Property& object) : file_(std::move(file)) {
    const auto reader = Open(kBatchRows);
    footer_ = reader->parquet_reader()->metadata();
    std::shared_ptr<arrow::Schema> stored;
    OrThrow(reader->GetSchema(&stored));
    PlainTypes plain(*footer_->schema());
    const Members members(&object);
    arrow::FieldVector fields;
    for (const auto& field : stored->fields()) {
      fields.push_back(plain.Of(*field, members.Find(field->name())));
    }
    schema_ = arrow::schema(fields);
  }

  // A part is a row group where there are enough to go round, and otherwise a batch.
  NextPart Start(const Pass& pass, int threads) const override {
    const bool by_group = !pass.in_order && footer_->num_row_groups() >= threads;
    return [this, by_group, columns = Choose(pass), group = 0, id = int64_t{0},
            open = std::shared_ptr<Group>()]() mutable -> Result<std::optional<Part>> {
      while (true) {
        if (open) {
          WEIR_ASSIGN_OR_RETURN(const Batch batch, Read(*open));
          if (batch.rows) {
            return Part{Done(open->next_id), [batch](const auto& visit) { return visit(batch); }};
          }
        }
        if (group == footer_->num_row_groups()) return std::nullopt;
        auto next = std::make_shared<Group>(group, id, columns);
        id += footer_->RowGroup(group++)->num_rows();
        if (by_group) {
          return Part{Done(id), [this, next](const auto& visit) { return ReadAll(*next, visit); }};
        }
        open = std::move(next);
      }
    };
  }

 private:
  struct Columns {
    std::vector<int> leaves;
    std::shared_ptr<arrow::Schema> schema;
  };

  // A row group on its way. It opens on the first read.
  struct Group {
    int number;
    int64_t next_id;
    Columns columns;
    std::unique_ptr<parquet::arrow::FileReader> file;
    std::unique_ptr<arrow::RecordBatchReader> batches;
  };

  // Reads pages as they are needed, so that a large row group takes no more memory.
  std::unique_ptr<parquet::arrow::FileReader> Open(int64_t batch_rows) const {
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrays;
    arrays.set_pre_buffer(false);
    arrays.set_batch_size(batch_rows);
    arrays.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    parquet::arrow::FileReaderBuilder builder;
    OrThrow(builder.Open(file_.bytes, pages, footer_));
    return OrThrow(builder.properties(arrays)->Build());
  }

  Columns Choose(const Pass& pass) const {
    const auto wanted = [&](const std::string& name) {
      return !pass.columns || pass.columns->contains(name);
    };
    std::vector<int> leaves;
    for (int i = 0; i < footer_->num_columns(); ++i) {
      if (wanted(footer_->schema()->GetColumnRoot(i)->name())) leaves.push_back(i);
    }
    arrow::FieldVector fields = schema_->fields();
    std::erase_if(fields, [&](const auto& field) { return !wanted(field->name()); });
    return {leaves, arrow::schema(fields)};
  }

  double Done(int64_t rows) const {
    return static_cast<double>(rows) /
           static_cast<double>(std::max<int64_t>(1, footer_->num_rows()));
  }

  int64_t BatchRows(int group) const {
    const auto metadata = footer_->RowGroup(group);
    const int64_t row_bytes =
        metadata->total_byte_size() / std::max<int64_t>(1, metadata->num_rows());
    return std::clamp<int64_t>(kBatchBytes / std::max<int64_t>(1, row_bytes), 1, kBatchRows);
  }

  // Without rows at the group's end.
  Result<Batch> Read(Group& group) const {
    return Catching(file_.path.string(), [&]() -> Result<Batch> {
      if (!group.file) {
        group.file = Open(BatchRows(group.number));
        group.batches =
            OrThrow(group.file->GetRecordBatchReader({group.number}, group.columns.leaves));
      }
      const auto stored = OrThrow(group.batches->Next());
      if (!stored) return Batch();
      arrow::ArrayVector columns = stored->columns();
      for (const auto [column, field] : std::views::zip(columns, group.columns.schema->fields())) {
        if (column->type()->Equals(field->type())) continue;
        column = column->type_id() == NA
                     ? OrThrow(arrow::MakeArrayOfNull(field->type(), column->length()))
                     : OrThrow(arrow::compute::Cast(*column, field->type()));
      }
      return Batch{std::exchange(group.next_id, group.next_id + stored->num_rows()),
                   arrow::RecordBatch::Make(group.columns.schema, stored->num_rows(), columns)};
    });
  }

  Status ReadAll(Group& group, const BatchVisitor& visit) const {
    while (true) {
      WEIR_ASSIGN_OR_RETURN(const Batch batch, Read(group));
      if (!batch.rows) return {};
      WEIR_RETURN_IF_ERROR(visit(batch));
    }
  }

  DataFile file_;
  std::shared_ptr<parquet::FileMetaData> footer_;
};

}  // namespace

Result<std::unique_ptr<Source>> OpenParquet(const DataFile& file, const Property& object) {
  auto source = std::make_unique<ParquetSource>(file, object);
  if (source->schema()->fields().size() <= kMaxFields) return source;
  return Fail(ErrorKind::kLimit, "{}: more columns than the limit of {}", file.path.string(),
              kMaxFields);
}

}  // namespace weir::data
