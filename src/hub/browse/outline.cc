#include "hub/browse/outline.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "contract/pairing.h"
#include "hub/deploy/rules.h"
#include "hub/gate/contracts.h"
#include "hub/gate/docket.h"
#include "hub/inspect.h"
#include "hub/schema_source.h"
#include "hub/service/released.h"
#include "policy/pii/detect.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

Json PiiMark(std::string_view kind, std::string_view evidence) {
  return Json::Object({{"kind", kind}, {"evidence", evidence}});
}

Json MarkedFields(const Schema& schema, const FlatParts& flat, const Json& recorded) {
  std::map<std::pair<std::string, std::string>, Json> marks;  // by part, if any, and path
  for (const Json& path : recorded.items()) {
    marks[{"", path.text()}] = PiiMark("recorded", "governance.piiFields");
  }
  for (const policy::PiiField& found : policy::DetectPii(schema)) {
    marks[{found.part, found.path}] = PiiMark(found.kind, found.evidence);
  }
  const Json report = InspectionReport(schema, flat);
  Json parts = Json::Array();
  for (Json part : report["schemas"].items()) {
    Json fields = Json::Array();
    for (Json field : part["fields"].items()) {
      auto mark = marks.find({part["name"].text(), field["path"].text()});
      if (mark == marks.end()) mark = marks.find({"", field["path"].text()});
      if (mark != marks.end()) field.Add("pii", mark->second);
      fields.Push(std::move(field));
    }
    part.Set("fields", std::move(fields));
    parts.Push(std::move(part));
  }
  return parts;
}

Json RuleNames(const Property& property) {
  Json rules = Json::Array();
  for (const Rule& rule : property.rules) {
    rules.Push(Json::Object(
        {{"name", rule.name}, {"action", kActionNames[static_cast<size_t>(rule.action)]}}));
  }
  return rules;
}

Json BoundContract(const policy::ContractFile& file, const Property& object, const Schema& table) {
  const Pairing pairing = PairWithColumns(object, table, file.contract.has_timestamps);
  Json columns = Json::Array();
  for (const Pair& pair : pairing.pairs) {
    const std::optional<Protection>& protection = pair.property->protection;
    columns.Push(
        Json::Object({{"path", pair.name},
                      {"protectedBy", protection ? Json(MethodName(protection->method)) : Json()},
                      {"rules", RuleNames(*pair.property)}}));
  }
  Json mismatches = Json::Array();
  for (const Finding& each : pairing.mismatches) {
    mismatches.Push(Json::Object({{"path", each.path}, {"detail", each.detail}}));
  }
  return Json::Object({{"id", file.id},
                       {"version", file.contract.version},
                       {"object", object.name},
                       {"rules", RuleNames(object)},
                       {"columns", std::move(columns)},
                       {"mismatches", std::move(mismatches)}});
}

Result<Json> ContractsAbout(const store::Store& store, const store::Subject& subject,
                            const Schema& table) {
  WEIR_ASSIGN_OR_RETURN(const auto listing, store.List(std::string(store::kContractFolder)));
  // Parsing takes far longer than looking for the table's name.
  const std::string needle = ToLower(store::TableNameParts(subject.name).back());
  Json contracts = Json::Array();
  for (const std::string& name : listing.files) {
    if (!name.ends_with(gate::kContractSuffix)) continue;
    WEIR_ASSIGN_OR_RETURN(const std::string bytes,
                          store.File(Format("{}/{}", store::kContractFolder, name)));
    if (!ToLower(DecodeText(bytes).value_or("")).contains(needle)) continue;
    const Result<policy::ContractFile> file = policy::ReadContractFile(bytes);
    for (size_t i = 0; file && i < file->objects.size(); ++i) {
      if (!gate::Describes(*file, file->objects[i], subject)) continue;
      contracts.Push(BoundContract(*file, file->contract.objects[i], table));
    }
  }
  return contracts;
}

Result<Json> VersionHistory(const store::Store& store, const store::Subject& subject) {
  Json history = Json::Array();
  for (const int number : subject.versions | std::views::reverse) {
    WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Read(subject, number));
    const char* state = subject.Has(store::kDeletedVersions, number)    ? "deleted"
                        : subject.Has(store::kArchivedVersions, number) ? "archived"
                                                                        : "live";
    const Json& metadata = version.metadata;
    history.Push(Json::Object({{"version", number},
                               {"schemaId", version.id},
                               {"state", state},
                               {"createdAt", TextOrNull(metadata["createdAt"].text())},
                               {"createdBy", TextOrNull(metadata["createdBy"].text())},
                               {"description", TextOrNull(metadata["description"].text())},
                               {"imported", version.IsImported()},
                               {"breaking", !metadata["breakingChanges"].items().empty()}}));
  }
  return history;
}

// Where the rules send it. Whether it has arrived is for a plan to say.
Result<Json> RoutedRegions(const store::Store& store, const store::Version& version) {
  WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(store));
  const store::Subject& subject = version.subject;
  Result<const DeploymentRule*> rule = nullptr;
  if (subject.platform == store::kKafka) {
    rule = RuleFor(config.deployment.rules, subject.context, subject.name);
  }
  const DeploymentRule* chosen = rule.value_or(nullptr);
  std::vector<std::string> names;
  if (chosen != nullptr) names = chosen->regions;
  const std::vector<std::string> narrowed = TextsOf(version.metadata["deploymentRegions"]);
  std::erase_if(names, [&](const std::string& name) {
    return !narrowed.empty() && !std::ranges::contains(narrowed, name);
  });
  return Json::Object({{"rule", chosen != nullptr ? Json(chosen->pattern) : Json()},
                       {"names", StringList(names)},
                       {"error", rule ? Json() : Json(rule.error().message)}});
}

}  // namespace

Json OutlineFields(const Schema& schema) { return MarkedFields(schema, FlattenParts(schema), {}); }

Result<Json> OutlineVersion(const store::Store& store, const store::Version& version) {
  WEIR_ASSIGN_OR_RETURN(const SchemaSource source, LoadStored(store, version));
  const Schema& schema = source.document.schema;
  const FlatParts flat = FlattenParts(schema);
  Json warnings = Json::Array();
  for (const auto* findings : {&source.document.warnings, &flat.warnings}) {
    for (const Finding& each : *findings) {
      warnings.Push(Json::Object({{"source", source.label},
                                  {"rule", each.rule},
                                  {"path", each.path},
                                  {"detail", each.detail}}));
    }
  }
  WEIR_ASSIGN_OR_RETURN(Json history, VersionHistory(store, version.subject));
  WEIR_ASSIGN_OR_RETURN(Json contracts, ContractsAbout(store, version.subject, schema));
  WEIR_ASSIGN_OR_RETURN(Json regions, RoutedRegions(store, version));
  return Json::Object(
      {{"schemas", MarkedFields(schema, flat, version.metadata["governance"]["piiFields"])},
       {"warnings", std::move(warnings)},
       {"history", std::move(history)},
       {"contracts", std::move(contracts)},
       {"regions", std::move(regions)}});
}

}  // namespace weir::hub
