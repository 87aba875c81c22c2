// A data file as batches of Arrow arrays, which can be read any number of times.
#pragma once

#include <arrow/io/type_fwd.h>
#include <arrow/type_fwd.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "contract/contract.h"
#include "data/options.h"

namespace weir::data {

// A value that is not of its column's type. The batch has NULL for what did not fit.
struct Unfit {
  int64_t row;
  int column;  // in the source's schema
  Json value;  // as it came
};

struct Batch {
  // Rows have ids that ascend through the file, with gaps between batches, and are the same in
  // every pass.
  int64_t first_id = 0;
  std::shared_ptr<arrow::RecordBatch> rows;
  std::vector<Unfit> unfit;  // by column, then by row
};

using BatchVisitor = std::function<Status(const Batch&)>;

// A stretch of a file. Parts are cut by one thread at a time, and decoded by many.
struct Part {
  double done = 0;  // the share of the file before its end
  std::function<Status(const BatchVisitor&)> decode;
};
using NextPart = std::move_only_function<Result<std::optional<Part>>()>;

struct Pass {
  std::string_view stage;                        // for the progress bar
  std::optional<std::set<std::string>> columns;  // those that batches must have; by default all
  bool in_order = false;                         // if so, each part is one batch
};

// Errors start with the path, and quote no value.
class Source {
 public:
  virtual ~Source() = default;

  virtual NextPart Start(const Pass& pass, int threads) const = 0;

  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  // What was passed over or assumed.
  const std::vector<std::string>& warnings() const { return warnings_; }

 protected:
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::string> warnings_;
};

struct DataFile {
  std::filesystem::path path;
  std::shared_ptr<arrow::io::RandomAccessFile> bytes;
};

// Text has no types of its own, and takes those of `object`, which must outlive the source.
Result<std::unique_ptr<Source>> OpenSource(const std::filesystem::path& path, FileFormat format,
                                           const Property& object, const CsvOptions& csv,
                                           const Pace& pace);

// OpenSource's cases.
Result<std::unique_ptr<Source>> OpenCsv(const DataFile& file, const Property& object,
                                        const CsvOptions& options);
Result<std::unique_ptr<Source>> OpenJsonLines(const DataFile& file, const Property& object,
                                              const Pace& pace);
Result<std::unique_ptr<Source>> OpenParquet(const DataFile& file, const Property& object);

}  // namespace weir::data
