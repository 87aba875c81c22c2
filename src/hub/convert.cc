#include "hub/convert.h"

#include "io/file.h"

namespace weir::hub {
namespace {

Json LossesReport(const std::vector<Finding>& losses) {
  Json report = Json::Array();
  for (const Finding& loss : losses) {
    report.Push(Json::Object({{"path", loss.path}, {"lost", loss.rule}, {"why", loss.detail}}));
  }
  return report;
}

}  // namespace

Result<Converted> Convert(const SchemaSource& source, ConvertRequest request) {
  if (request.options.contract_id.empty()) request.options.contract_id = source.subject;
  WEIR_ASSIGN_OR_RETURN(
      Conversion conversion,
      In(source.label, WriteSchema(source.document.schema, request.target, request.options)));
  if (!request.losses_file.empty()) {
    WEIR_RETURN_IF_ERROR(
        WriteFileAtomically(request.losses_file, ToPrettyJson(LossesReport(conversion.losses))));
  }
  const bool withheld = request.strict && !conversion.losses.empty();
  if (!withheld && !request.output_file.empty()) {
    WEIR_RETURN_IF_ERROR(WriteFileAtomically(request.output_file, conversion.text));
  }
  return Converted{std::move(conversion), withheld};
}

}  // namespace weir::hub
