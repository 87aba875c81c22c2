#include "hub/saved_report.h"

#include "base/text.h"
#include "base/yaml.h"
#include "io/file.h"
#include "policy/report/report.h"

namespace weir::hub {
namespace {

// A report holds the diff of every schema that changed.
constexpr size_t kMaxReportBytes = 8 * kMaxSchemaBytes;

Result<policy::Ruling> Parse(std::string_view bytes) {
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  if (Trim(text).empty()) return Invalid("the report is empty; did `weir check` fail to run?");
  return (Trim(text).starts_with('{') ? ParseJson(text) : ParseYaml(text))
      .and_then(policy::ParseRuling);
}

}  // namespace

Result<policy::Ruling> LoadReport(const std::filesystem::path& file) {
  const bool piped = file == "-";
  WEIR_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(piped ? "/dev/stdin" : file, kMaxReportBytes));
  return In(piped ? "standard input" : file.string(), Parse(bytes));
}

}  // namespace weir::hub
