#include "hub/find_pii.h"

#include <algorithm>
#include <map>
#include <set>

#include "contract/pairing.h"
#include "formats/common/writing.h"
#include "hub/contract_argument.h"
#include "schema/parts.h"
#include "schema/spelling.h"
#include "store/writer.h"

namespace weir::hub {
namespace {

Status ApplyContract(const Schema& schema, const PiiRequest& request, PiiReport& report) {
  WEIR_ASSIGN_OR_RETURN(const ContractArgument given,
                        LoadContractArgument(request.contract, request.store));
  WEIR_ASSIGN_OR_RETURN(const Property* object,
                        In(given.file.string(), FindObject(given.contract, given.object)));
  const Pairing pairing = PairWithColumns(*object, schema, given.contract.has_timestamps);
  std::map<std::string_view, Method> methods;
  for (const Pair& pair : pairing.pairs) {
    if (pair.property->protection) methods[pair.name] = pair.property->protection->method;
  }
  for (PiiEntry& entry : report.entries) {
    const auto method = methods.find(entry.found.path);
    if (method != methods.end()) entry.protected_by = MethodName(method->second);
  }
  report.contract = given.contract.id;
  report.warnings.insert(report.warnings.end(), pairing.mismatches.begin(),
                         pairing.mismatches.end());
  return {};
}

// Only adds: what is there may come from people who know more than a name tells.
Result<std::vector<std::string>> Record(const PiiRequest& request, const PiiReport& report) {
  WEIR_ASSIGN_OR_RETURN(store::Reference newest, store::ParseReference(request.schema));
  newest.version.reset();
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store));
  WEIR_ASSIGN_OR_RETURN(store::Version version, writer.store().Resolve(newest));
  WEIR_RETURN_IF_ERROR(writer.RequireClean(version.subject));

  Json governance = version.metadata["governance"];
  if (governance.is_null()) governance = Json::Object();
  const Json& listed = governance["piiFields"];
  if (!governance.is_object() || !(listed.is_null() || listed.is_array())) {
    return Invalid("{}: governance must be an object, and its piiFields a list", version.Label());
  }
  Json fields = Json::Array(listed.items());
  std::set<std::string> known;
  for (const Json& path : listed.items()) known.insert(path.text());
  std::vector<std::string> added;
  for (const PiiEntry& entry : report.entries) {
    if (!known.insert(entry.found.path).second) continue;
    fields.Push(entry.found.path);
    added.push_back(entry.found.path);
  }
  if (added.empty()) return added;

  governance.Set("piiFields", std::move(fields));
  writer.SetSetting(version.subject, "governance", std::move(governance));
  WEIR_RETURN_IF_ERROR(std::move(writer).Commit(
      Format("Record the personal data of {}\n", version.subject.DisplayName())));
  return added;
}

}  // namespace

size_t PiiReport::CountUnprotected() const {
  return contract ? std::ranges::count(entries, "", &PiiEntry::protected_by) : 0;
}

Result<PiiReport> FindPii(const SchemaSource& source, const PiiRequest& request) {
  if (request.record && source.subject.empty()) {
    return Invalid("{}: --record takes a stored subject, and this is a file", source.label);
  }
  const Schema& schema = source.document.schema;
  PiiReport report{.schema = source.label, .warnings = FlattenParts(schema).warnings};
  for (policy::PiiField& found : policy::DetectPii(schema)) {
    policy::ProtectionProposal proposal = policy::ProposeProtection(found);
    report.entries.push_back({std::move(found), std::move(proposal)});
  }
  if (!request.contract.empty()) WEIR_RETURN_IF_ERROR(ApplyContract(schema, request, report));
  if (request.record) {
    WEIR_ASSIGN_OR_RETURN(report.recorded, Record(request, report));
  }
  return report;
}

Json PiiReportAsJson(const PiiReport& report) {
  Json fields = Json::Array();
  for (const auto& [found, proposal, protected_by] : report.entries) {
    fields.Push(Json::Object({
        {"part", TextOrNull(found.part)},
        {"path", found.path},
        {"type", DetailedTypeName(*found.field.type, found.field.constraints)},
        {"kind", found.kind},
        {"evidence", found.evidence},
        {"protected_by", TextOrNull(protected_by)},
        {"protect", proposal.protect},
        {"note", TextOrNull(proposal.note)},
    }));
  }
  return Json::Object({
      {"schema", report.schema},
      {"contract", report.contract ? Json(*report.contract) : Json()},
      {"fields", std::move(fields)},
      {"unprotected", report.contract ? Json(report.CountUnprotected()) : Json()},
      {"recorded", report.recorded ? StringList(*report.recorded) : Json()},
  });
}

}  // namespace weir::hub
