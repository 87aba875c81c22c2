#include "data/source.h"

#include <arrow/io/file.h>

#include "base/text.h"
#include "data/or_throw.h"

namespace weir::data {

Result<FileFormat> FormatOfPath(const std::filesystem::path& path) {
  const std::string extension = ToLower(path.extension().string());
  if (extension == ".csv") return FileFormat::kCsv;
  if (extension == ".tsv") return FileFormat::kTsv;
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") {
    return FileFormat::kJsonLines;
  }
  if (extension == ".parquet") return FileFormat::kParquet;
  return Invalid("{}: the name must end in .csv, .tsv, .jsonl or .parquet", path.string());
}

Result<std::unique_ptr<Source>> OpenSource(const std::filesystem::path& path, FileFormat format,
                                           const Property& object, const CsvOptions& csv,
                                           const Pace& pace) {
  std::error_code error;
  if (!is_regular_file(path, error)) {
    if (error) return Fail(ErrorKind::kNotFound, "{}: {}", path.string(), error.message());
    return Invalid("{}: not a plain file; the data is read more than once", path.string());
  }
  return Catching(path.string(), [&] {
    const DataFile file{path, OrThrow(arrow::io::ReadableFile::Open(path.string()))};
    if (format == FileFormat::kParquet) return OpenParquet(file, object);
    if (format == FileFormat::kJsonLines) return OpenJsonLines(file, object, pace);
    return OpenCsv(file, object, csv);
  });
}

}  // namespace weir::data
