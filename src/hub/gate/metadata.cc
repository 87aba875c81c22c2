#include "hub/gate/metadata.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "compare/common/mode.h"
#include "policy/rules.h"

namespace weir::hub::gate {
namespace {

using enum policy::GateRule;
using policy::Objection;

enum class Holds { kText, kTexts, kCount, kList, kObject, kMode };

struct Key {
  std::string_view parent;
  std::string_view name;
  Holds holds;
};

using enum Holds;

constexpr auto kKeys = std::to_array<Key>({
    {"", "schemaId", kCount},
    {"", "subject", kText},
    {"", "version", kCount},
    {"", "context", kText},
    {"", "schemaType", kText},
    {"", "platform", kText},
    {"", "compatibilityMode", kMode},
    {"", "references", kList},
    {"", "tags", kTexts},
    {"", "description", kText},
    {"", "createdAt", kText},
    {"", "createdBy", kText},
    {"", "deploymentRegions", kTexts},
    {"", "sourceInfo", kObject},
    {"", "deploymentTargets", kObject},
    {"", "lineage", kObject},
    {"", "governance", kObject},
    {"", store::kArchivedVersions, kList},
    {"", store::kDeletedVersions, kList},
    {"deploymentTargets", "kafkaTopics", kList},
    {"deploymentTargets", "icebergTables", kList},
    {"deploymentTargets", "unityTables", kList},
    {"deploymentTargets", "snowflakeTables", kList},
    {"lineage", "upstreamSources", kList},
    {"lineage", "downstreamTargets", kList},
    {"lineage", "transformations", kList},
    {"governance", "owner", kText},
    {"governance", "classification", kText},
    {"governance", "piiFields", kTexts},
    {"governance", "retentionDays", kCount},
    {"governance", "approvalDate", kText},
});

// What the value should have been; empty if it is.
std::string Wanted(const Json& value, Holds holds) {
  switch (holds) {
    case kText:
      return value.is_string() ? "" : "a string";
    case kTexts:
      return value.is_array() && std::ranges::all_of(value.items(), &Json::is_string)
                 ? ""
                 : "a list of strings";
    case kCount:
      return value.AsInt().value_or(-1) >= 0 ? "" : "a whole number";
    case kList:
      return value.is_array() ? "" : "a list";
    case kObject:
      return value.is_object() ? "" : "an object";
    case kMode:
      return ParseMode(value.text()) ? "" : "one of " + Join(ModeNames(), ", ");
  }
  return "";
}

Objection At(const Json& value, policy::GateRule rule, std::string message) {
  Objection objection = policy::Object(rule, std::move(message));
  objection.line = value.line();
  return objection;
}

void JudgeMembers(const Json& object, std::string_view parent, std::vector<Objection>& objections) {
  std::vector<std::string_view> absent;
  for (const Key& key : kKeys) {
    if (key.parent == parent && object.Find(key.name) == nullptr) absent.push_back(key.name);
  }
  for (const auto& [name, value] : object.members()) {
    const auto* key = std::ranges::find_if(
        kKeys, [&](const Key& known) { return known.parent == parent && known.name == name; });
    if (key == kKeys.end()) {
      // Keys of the user's own are welcome.
      if (!Closest(name, absent)) continue;
      objections.push_back(
          At(value, kMetadataMisspelt,
             Format("'{}' means nothing to Weir{}", name, DidYouMean(name, absent))));
    } else if (const std::string wanted = Wanted(value, key->holds);
               !wanted.empty() && !value.is_null()) {
      objections.push_back(At(value, kMetadataInvalid, Format("'{}' must be {}.", name, wanted)));
    } else if (key->holds == kObject) {
      JudgeMembers(value, name, objections);
    }
  }
}

}  // namespace

std::vector<Objection> JudgeKeys(const Json& file) {
  std::vector<Objection> objections;
  JudgeMembers(file, "", objections);
  return objections;
}

Json IdentityOf(const store::Subject& subject, int number) {
  return Json::Object({{"subject", subject.name},
                       {"version", number},
                       {"context", subject.context},
                       {"platform", subject.platform}});
}

std::vector<Objection> JudgeIdentity(const Json& metadata, const store::Subject& subject,
                                     int number) {
  std::vector<Objection> objections;
  const Json identity = IdentityOf(subject, number);
  for (const auto& [key, value] : identity.members()) {
    if (metadata[key] == value) continue;
    objections.push_back(
        At(metadata[key], kMetadataInvalid,
           Format("'{}' must be {}; run 'weir check --fix'.", key, ToJson(value))));
  }
  return objections;
}

}  // namespace weir::hub::gate
