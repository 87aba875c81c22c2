// Any bytes are either refused or read, and whatever is read converts or says why it cannot.
#include <cstdio>
#include <cstdlib>
#include <functional>

#include "formats/formats.h"
#include "schema/walk.h"

const char* FuzzedFile();

namespace weir {
namespace {

struct Target {
  SchemaFormat format;
  std::string dialect;
};

std::vector<Target> AllTargets() {
  std::vector<Target> targets;
  for (const std::string& name : FormatNames(/*written=*/true)) {
    if (name != "sql") targets.push_back({*ParseFormatName(name)});
  }
  for (const std::string& dialect : SqlDialects()) targets.push_back({SchemaFormat::kSql, dialect});
  return targets;
}

void ReadAndConvert(std::string_view bytes) {
  const Result<Document> document = ReadSchema(bytes, {.file_name = FuzzedFile()});
  if (!document) return;
  NormalizedText(*document);
  Flatten(document->schema);

  // One target for each input keeps a run quick, and the same input always meets the same one.
  static const std::vector<Target> targets = AllTargets();
  const Target& target = targets[std::hash<std::string_view>()(bytes) % targets.size()];
  Schema first = document->schema;
  first.parts.clear();
  const Result<Conversion> written = WriteSchema(first, target.format, {.dialect = target.dialect});
  if (!written && written.error().kind == ErrorKind::kInvalid) {
    std::fprintf(stderr, "%s %s\n", target.dialect.c_str(), written.error().message.c_str());
    std::abort();
  }
}

}  // namespace
}  // namespace weir

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  weir::ReadAndConvert({reinterpret_cast<const char*>(data), size});
  return 0;
}
