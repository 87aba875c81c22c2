#include "data/sink.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <arrow/csv/writer.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <fcntl.h>
#include <parquet/arrow/writer.h>
#include <unistd.h>

#include <random>

#include "base/text.h"
#include "data/column_types.h"
#include "data/json_values.h"
#include "data/or_throw.h"

namespace weir::data {
namespace {

namespace fs = std::filesystem;

// A row group is held in memory until it is complete.
constexpr int64_t kRowGroupBytes = 32 << 20;
// So is each column's dictionary, in a table many times this size.
constexpr int64_t kDictionaryBytes = 128 << 10;

std::string CellText(const arrow::Field& field, const arrow::Array& column, int64_t row) {
  if (arrow::is_base_binary_like(column.type_id())) {
    const std::string_view bytes = static_cast<const arrow::BinaryArray&>(column).GetView(row);
    // Base64 may start with a plus sign, and so with a formula.
    return column.type_id() == arrow::Type::BINARY ? ToHex(bytes) : std::string(bytes);
  }
  const Json value = ValueAsJson(field, column, row);
  return value.is_string() ? value.text() : ToJson(value);
}

// Turns into text what Arrow's CSV writer cannot write, or would write in another way than JSON.
std::shared_ptr<arrow::Array> CsvColumn(const arrow::Field& field,
                                        const std::shared_ptr<arrow::Array>& column, bool escape) {
  const arrow::Type::type id = column->type_id();
  const bool rewritten = arrow::is_nested(id) || id == arrow::Type::BINARY ||
                         id == arrow::Type::TIMESTAMP || (id == arrow::Type::STRING && escape);
  if (!rewritten) return column;
  arrow::StringBuilder cells;
  for (int64_t row = 0; row < column->length(); ++row) {
    if (column->IsNull(row)) {
      OrThrow(cells.AppendNull());
      continue;
    }
    const std::string text = CellText(field, *column, row);
    const bool escaped = escape && !text.empty() && kFormulaStarts.contains(text[0]);
    OrThrow(cells.Append(escaped ? "'" + text : text));
  }
  return OrThrow(cells.Finish());
}

std::unexpected<Error> LastError(const fs::path& path) {
  return Fail(ErrorKind::kIo, "{}: {}", path.string(), std::generic_category().message(errno));
}

}  // namespace

Result<std::unique_ptr<Sink>> Sink::Open(const fs::path& path,
                                         std::shared_ptr<arrow::Schema> schema,
                                         bool escape_formulas) {
  WEIR_ASSIGN_OR_RETURN(const FileFormat format, FormatOfPath(path));
  return Catching(path.string(), [&]() -> Result<std::unique_ptr<Sink>> {
    std::unique_ptr<Sink> sink(new Sink);
    sink->path_ = path;
    sink->target_ = weakly_canonical(absolute(path));
    sink->format_ = format;
    sink->escape_formulas_ = escape_formulas;
    sink->schema_ = std::move(schema);
    const fs::file_status existing = status(sink->target_);
    if (exists(existing) && !is_regular_file(existing)) {
      return Invalid("{}: not a plain file", path.string());
    }
    const fs::path draft =
        sink->target_.parent_path() / Format(".weir-{:x}.tmp", std::random_device()());
    const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return LastError(path);
    sink->draft_ = draft;
    sink->stream_ = OrThrow(arrow::io::FileOutputStream::Open(descriptor));
    if (exists(existing)) permissions(draft, existing.permissions());
    sink->Begin();
    return sink;
  });
}

Sink::~Sink() {
  std::error_code ignored;
  if (!draft_.empty()) remove(draft_, ignored);
}

void Sink::Begin() {
  if (format_ != FileFormat::kParquet) {
    return OrThrow(stream_->Write(AsText(*OrThrow(arrow::RecordBatch::MakeEmpty(schema_)), true)));
  }
  parquet_ = OrThrow(parquet::arrow::FileWriter::Open(
      *schema_, arrow::default_memory_pool(), stream_,
      parquet::WriterProperties::Builder()
          .compression(parquet::Compression::SNAPPY)
          ->dictionary_pagesize_limit(kDictionaryBytes)
          ->build(),
      parquet::ArrowWriterProperties::Builder().store_schema()->build()));
}

std::string Sink::AsText(const arrow::RecordBatch& rows, bool with_header) const {
  if (format_ == FileFormat::kJsonLines) {
    std::string lines;
    for (int64_t i = 0; i < rows.num_rows(); ++i) lines.append(ToJson(RowAsJson(rows, i))) += '\n';
    return lines;
  }
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  for (int i = 0; i < rows.num_columns(); ++i) {
    columns.push_back(CsvColumn(*schema_->field(i), rows.column(i), escape_formulas_));
    fields.push_back(arrow::field(rows.column_name(i), columns.back()->type()));
  }
  arrow::csv::WriteOptions options;
  options.include_header = with_header;
  options.delimiter = format_ == FileFormat::kTsv ? '\t' : ',';
  const auto text = OrThrow(arrow::io::BufferOutputStream::Create());
  OrThrow(arrow::csv::WriteCSV(
      *arrow::RecordBatch::Make(arrow::schema(fields), rows.num_rows(), columns), options,
      text.get()));
  return OrThrow(text->Finish())->ToString();
}

void Sink::AppendParquet(const arrow::RecordBatch& rows) {
  if (group_bytes_ > kRowGroupBytes) {
    OrThrow(parquet_->NewBufferedRowGroup());
    group_bytes_ = 0;
  }
  OrThrow(parquet_->WriteRecordBatch(rows));
  group_bytes_ += arrow::util::TotalBufferSize(rows);
}

Continuation Sink::Prepare(const std::shared_ptr<arrow::RecordBatch>& rows) {
  return [this, rows, text = parquet_ ? "" : AsText(*rows, false)] {
    return Catching(path_.string(), [&] {
      parquet_ ? AppendParquet(*rows) : OrThrow(stream_->Write(text));
      return Status();
    });
  };
}

Status Sink::Finish() {
  return Catching(path_.string(), [&]() -> Status {
    if (parquet_) OrThrow(parquet_->Close());
    if (fsync(stream_->file_descriptor()) != 0) return LastError(path_);
    OrThrow(stream_->Close());
    return {};
  });
}

Status Sink::Publish() {
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) return LastError(path_);
  draft_.clear();
  return {};
}

}  // namespace weir::data
