#include "store/metadata.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/text.h"
#include "store/layout.h"

namespace weir::store {
namespace {

Json EachKey(std::initializer_list<const char*> keys, const Json& value) {
  Json object = Json::Object();
  for (const char* key : keys) object.Add(key, value);
  return object;
}

Json SourceInfo(const Subject& subject) {
  Json info = EachKey({"platform", "catalog", "schema", "table", "tableFormat", "location",
                       "provider", "importedAt", "lastModified"},
                      {});
  info.Set("platform", subject.platform);
  if (!HoldsTables(subject.platform)) return info;
  constexpr std::array<std::string_view, 3> kLevels = {"catalog", "schema", "table"};
  const std::vector<std::string> parts = TableNameParts(subject.name);
  for (size_t i = 0; i < parts.size(); ++i) {
    info.Set(kLevels[kLevels.size() - parts.size() + i], parts[i]);
  }
  return info;
}

Json Governance() {
  Json governance = EachKey(
      {"owner", "classification", "piiFields", "retentionDays", "approvedBy", "approvalDate"}, {});
  governance.Set("piiFields", Json::Array());
  return governance;
}

// As in a registry, a subject without a context is in the referrer's.
Json References(const std::vector<Dependency>& dependencies, const std::string& context) {
  Json references = Json::Array();
  for (const auto& [name, target] : dependencies) {
    const std::string subject =
        target.context == context ? target.subject : ToString({target.context, target.subject});
    references.Push(
        Json::Object({{"name", name}, {"subject", subject}, {"version", *target.version}}));
  }
  return references;
}

Json Merged(Json base, const Json& given) {
  if (!base.is_object() || !given.is_object()) return given;
  for (const auto& [key, value] : given.members()) base.Set(key, Merged(base[key], value));
  return base;
}

}  // namespace

Json NewMetadata(const Subject& subject, const Provenance& provenance, const Json& given) {
  const Json none = Json::Array();
  const Json metadata = Json::Object({
      {"schemaId", provenance.id},
      {"subject", subject.name},
      {"version", provenance.number},
      {"context", subject.context},
      {"schemaType", provenance.format == "jsonschema" ? "JSON" : ToUpper(provenance.format)},
      {"platform", subject.platform},
      {"compatibilityMode", subject.mode},
      {"references", References(provenance.dependencies, subject.context)},
      {"tags", none},
      {"description", {}},
      {"createdAt", Timestamp(provenance.seconds)},
      {"createdBy", provenance.author},
      {"deploymentRegions", none},
      {"sourceInfo", SourceInfo(subject)},
      {"deploymentTargets", EachKey({"kafkaTopics", "unityTables", "snowflakeTables"}, none)},
      {"lineage", EachKey({"upstreamSources", "downstreamTargets", "transformations"}, none)},
      {"governance", Governance()},
  });
  return given.is_object() ? Merged(metadata, given) : metadata;
}

std::string FormatOfSchemaType(std::string_view type) {
  return EqualsIgnoringCase(type, "JSON") ? "jsonschema" : ToLower(type);
}

Result<std::vector<Dependency>> ReadDependencies(const Json& references,
                                                 const std::string& context) {
  std::vector<Dependency> dependencies;
  for (const Json& reference : references.items()) {
    Result<Reference> target = ParseSubjectName(reference["subject"].text());
    const std::optional<int> version = ParsePositive(reference["version"].text());
    if (!target || !version || !reference["name"].is_string()) {
      return InvalidAt(reference, "a reference needs a name, a subject and a version");
    }
    dependencies.push_back(
        {reference["name"].text(), {target->context.value_or(context), target->subject, version}});
  }
  std::ranges::sort(dependencies, {}, &Dependency::name);
  return dependencies;
}

Json Timestamp(int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  std::array<char, sizeof("2000-01-01T00:00:00Z")> text{};
  if (gmtime_r(&time, &parts) == nullptr) return {};
  if (std::strftime(text.data(), text.size(), "%FT%TZ", &parts) != text.size() - 1) return {};
  return text.data();
}

}  // namespace weir::store
