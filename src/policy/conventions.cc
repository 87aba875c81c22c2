#include "policy/conventions.h"

#include <algorithm>
#include <map>

#include "base/glob.h"
#include "base/pattern.h"
#include "base/text.h"
#include "policy/pii/detect.h"
#include "policy/rules.h"
#include "schema/parts.h"

namespace weir::policy {
namespace {

using enum GateRule;

class NameJudge {
 public:
  explicit NameJudge(const NamingRule& rule)
      : rule_(rule), pattern_(Pattern::Compile(Format("^(?:{})$", rule.pattern))) {}

  // What is wrong with the name; empty if nothing is.
  std::string Fault(const std::string& name) {
    if (rule_.style) {
      const std::string styled = InStyle(name, *rule_.style);
      return styled == name ? ""
                            : Format("'{}' is not {}; call it '{}'.", name, rule_.pattern, styled);
    }
    if (pattern_ && pattern_->Search(name)) return "";
    return Format("'{}' does not match {}.", name, rule_.pattern);
  }

 private:
  const NamingRule& rule_;
  Result<Pattern> pattern_;
};

// The name of each member of a struct, by its type or table and its path.
std::map<std::pair<std::string, std::string>, std::string> Members(const Schema& schema) {
  std::map<std::pair<std::string, std::string>, std::string> members;
  for (const FlatPart& part : FlattenParts(schema).parts) {
    for (const FlatField& row : part.fields) {
      if (row.field == nullptr || row.field->name.empty()) continue;
      members[{part.name, row.path}] = row.field->name;
    }
  }
  return members;
}

bool IsAtLeast(Mode mode, Mode least) {
  const auto kept = [&](Direction way) { return Requires(mode, way) || !Requires(least, way); };
  return kept(Direction::kBackward) && kept(Direction::kForward) &&
         (IsTransitive(mode) || !IsTransitive(least));
}

// Empty if the requirement is met.
std::string Unmet(const Requirement& requirement, const Json& governance, std::string_view key) {
  if (!requirement) return "";
  const std::string_view value = Trim(governance[key].text());
  const auto allows = [&](const std::string& pattern) { return MatchesGlob(pattern, value); };
  if (!value.empty() && (requirement->empty() || std::ranges::any_of(*requirement, allows))) {
    return "";
  }
  return Format("{}; set governance.{} in subject.json{}.",
                value.empty() ? Format("It has no {}", key) : Format("Its {} is '{}'", key, value),
                key, requirement->empty() ? "" : " to one of " + Join(*requirement, ", "));
}

}  // namespace

std::vector<Objection> JudgeSubjectName(const Policy& policy, const std::string& name) {
  if (policy.subject_names.empty()) return {};
  const std::string fault = NameJudge(policy.subject_names).Fault(name);
  if (fault.empty()) return {};
  return {Object(policy, kSubjectNaming, fault)};
}

std::vector<Objection> JudgeFieldNames(const Policy& policy, const Schema& schema,
                                       const Schema* released) {
  if (policy.field_names.empty()) return {};
  auto members = Members(schema);
  if (released != nullptr) {
    const bool is_alone = schema.parts.empty() && released->parts.empty();
    for (const auto& [place, name] : Members(*released)) {
      members.erase({is_alone ? schema.name : place.first, place.second});
    }
  }
  NameJudge judge(policy.field_names);
  std::vector<Objection> objections;
  std::set<std::string> reported;
  for (const auto& [place, name] : members) {
    const std::string fault = judge.Fault(name);
    if (fault.empty() || !reported.insert(place.second).second) continue;
    objections.push_back(Object(policy, kFieldNaming, fault, place.second));
  }
  return objections;
}

std::vector<Objection> JudgeMetadata(const Policy& policy, const store::Version& latest) {
  std::vector<Objection> objections;
  const std::string& mode = latest.subject.mode;
  if (policy.mode && !IsAtLeast(ParseMode(mode).value_or(Mode::kNone), *policy.mode)) {
    objections.push_back(Object(
        policy, kModeRequired,
        Format("Its mode is {}; set compatibilityMode in subject.json to {} or a stricter one.",
               mode, ModeName(*policy.mode))));
  }
  const Json& governance = latest.metadata["governance"];
  if (const auto fault = Unmet(policy.owner, governance, "owner"); !fault.empty()) {
    objections.push_back(Object(policy, kOwnerRequired, fault));
  }
  if (const auto fault = Unmet(policy.classification, governance, "classification");
      !fault.empty()) {
    objections.push_back(Object(policy, kClassificationRequired, fault));
  }
  for (const std::string& pattern : policy.tags) {
    const auto fits = [&](const Json& tag) { return MatchesGlob(pattern, tag.text()); };
    if (std::ranges::any_of(latest.metadata["tags"].items(), fits)) continue;
    objections.push_back(
        Object(policy, kTagRequired,
               Format("No tag matches '{}'; add one to tags in subject.json.", pattern)));
  }
  return objections;
}

std::vector<Objection> JudgePii(const Policy& policy, const store::Version& latest,
                                const Schema& schema,
                                const std::set<std::string>& protected_paths) {
  if (!policy.pii_protected && !policy.pii_recorded) return {};
  std::set<std::string> recorded;
  for (const Json& path : latest.metadata["governance"]["piiFields"].items()) {
    recorded.insert(path.text());
  }
  std::map<std::string, std::string> grounds;
  for (const PiiField& found : DetectPii(schema)) {
    grounds.emplace(found.path,
                    Format("It looks like personal data ({}) by {}", found.kind, found.evidence));
  }
  for (const auto& [place, name] : Members(schema)) {
    if (recorded.contains(place.second)) grounds[place.second] = "piiFields lists it";
  }
  std::vector<Objection> objections;
  const std::string subject = latest.subject.DisplayName();
  for (const auto& [path, ground] : grounds) {
    if (policy.pii_protected && !protected_paths.contains(ToLower(path))) {
      objections.push_back(Object(
          policy, kPiiUnprotected,
          Format("{}, and no contract protects it; 'weir pii {}' proposes how.", ground, subject),
          path));
    }
    if (policy.pii_recorded && !recorded.contains(path)) {
      objections.push_back(
          Object(policy, kPiiUnrecorded,
                 Format("{}, and piiFields lacks it; run 'weir pii {} --record'.", ground, subject),
                 path));
    }
  }
  return objections;
}

}  // namespace weir::policy
