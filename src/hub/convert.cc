#include "hub/convert.h"

#include <algorithm>

#include "formats/rename.h"
#include "formats/type_mapping.h"
#include "hub/settings.h"
#include "io/file.h"

namespace weir::hub {
namespace {

Result<Conversion> Write(const Schema& original, const ConvertRequest& request,
                         const Config& config) {
  WEIR_ASSIGN_OR_RETURN(Rewritten mapped,
                        MapTypes(original, config.type_mappings, request.target, request.options));
  if (request.naming) {
    WEIR_ASSIGN_OR_RETURN(Rewritten renamed,
                          Rename(mapped.schema, *request.naming, request.target));
    mapped.schema = std::move(renamed.schema);
    std::ranges::move(renamed.losses, std::back_inserter(mapped.losses));
  }
  WEIR_ASSIGN_OR_RETURN(Conversion conversion,
                        WriteSchema(mapped.schema, request.target, request.options));
  conversion.losses.insert(conversion.losses.begin(), mapped.losses.begin(), mapped.losses.end());
  return conversion;
}

}  // namespace

Json LossesReport(const std::vector<Finding>& losses) {
  Json report = Json::Array();
  for (const Finding& loss : losses) {
    report.Push(Json::Object({{"path", loss.path}, {"lost", loss.rule}, {"why", loss.detail}}));
  }
  return report;
}

Result<Converted> Convert(const SchemaSource& source, ConvertRequest request) {
  if (request.options.contract_id.empty()) request.options.contract_id = source.subject;
  WEIR_ASSIGN_OR_RETURN(const Config config,
                        request.config ? *request.config : LoadSettings(request.store));
  WEIR_ASSIGN_OR_RETURN(Conversion conversion,
                        In(source.label, Write(source.document.schema, request, config)));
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
