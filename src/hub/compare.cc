#include "hub/compare.h"

#include "compare/report.h"

namespace weir::hub {
namespace {

Json Describe(const SchemaSource& source) {
  const bool is_file = source.subject.empty();
  return Json::Object({{"platform", source.platform},
                       {is_file ? "file" : "subject", is_file ? source.label : source.subject},
                       {"version", source.version ? Json(*source.version) : Json()},
                       {"format", FormatName(source.document.format)}});
}

}  // namespace

Json CompareReport(const SchemaSource& old_source, const SchemaSource& new_source,
                   const Comparison& comparison, Mode mode) {
  return ComparisonReport(
      comparison, mode,
      Json::Object({{"source1", Describe(old_source)}, {"source2", Describe(new_source)}}));
}

}  // namespace weir::hub
