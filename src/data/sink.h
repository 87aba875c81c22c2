// A data file that appears whole or not at all.
#pragma once

#include <arrow/io/type_fwd.h>
#include <arrow/type_fwd.h>

#include <filesystem>
#include <memory>

#include "base/result.h"
#include "data/scan.h"

namespace parquet::arrow {
class FileWriter;
}

namespace weir::data {

// What makes a spreadsheet take a cell that starts with it for a formula.
inline constexpr std::string_view kFormulaStarts = "=+-@\t\r";

// Writes a draft beside the file, which is removed unless it is published. Errors start with the
// path.
class Sink {
 public:
  // In the format of the path's extension. `escape_formulas` puts an apostrophe before text in a
  // CSV file that starts like a formula.
  static Result<std::unique_ptr<Sink>> Open(const std::filesystem::path& path,
                                            std::shared_ptr<arrow::Schema> schema,
                                            bool escape_formulas);
  ~Sink();

  // Many threads may prepare rows at once. The continuation appends them, and is for one at a time.
  Continuation Prepare(const std::shared_ptr<arrow::RecordBatch>& rows);

  // Completes the draft, on disk.
  Status Finish();
  Status Publish();

 private:
  Sink() = default;

  void Begin();
  void AppendParquet(const arrow::RecordBatch& rows);
  std::string AsText(const arrow::RecordBatch& rows, bool with_header) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // with links followed
  std::filesystem::path draft_;
  FileFormat format_ = FileFormat::kCsv;
  bool escape_formulas_ = false;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::io::FileOutputStream> stream_;
  std::unique_ptr<parquet::arrow::FileWriter> parquet_;
  int64_t group_bytes_ = 0;
};

}  // namespace weir::data
