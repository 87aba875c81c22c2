// `policies`, `approvers`, `exemptions` and `severities` in weir.yaml.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "compare/common/mode.h"
#include "formats/name_style.h"

namespace weir {

enum class Strictness { kWarning, kError };

struct NamingRule {
  std::optional<NameStyle> style;
  std::string pattern;  // that the whole name must match; or the style's name

  bool empty() const { return pattern.empty(); }
};

// Something that must be stated, and if there are patterns, match one of them.
using Requirement = std::optional<std::vector<std::string>>;

struct ApprovalStage {
  std::string name;
  std::vector<std::string> approvers;  // by name
  size_t count = 1;
};

struct Retention {
  size_t keep_versions = 1;
  int64_t days = 0;  // since the next version took over
};

struct Policy {
  std::string name;
  std::vector<std::string> platforms;  // empty for all
  std::vector<std::string> subjects;   // patterns; empty for all
  std::optional<Strictness> severity;  // if absent, each rule's own

  NamingRule subject_names;
  NamingRule field_names;
  std::optional<Mode> mode;  // the least that will do
  Requirement owner;
  Requirement classification;
  std::vector<std::string> tags;  // patterns, each of which a tag must match
  bool pii_protected = false;
  bool pii_recorded = false;
  bool guards_consumers = false;  // a change may break nothing downstream
  std::vector<ApprovalStage> stages;
  std::optional<Retention> retention;
};

struct Approver {
  std::string name;
  std::vector<std::string> identities;  // name, addresses and logins: all that they author under
  std::vector<std::string> keys;        // lines of an OpenSSH .pub file
  int line = 0;
};

struct Exemption {
  std::string rule;
  std::string subject;  // a pattern
  int version = 0;      // 0 for all
  std::string field;    // a pattern; empty for all
  std::string reason;
  std::string expires;  // the last day on which it holds, as 2027-01-31; empty for never
  int line = 0;
};

struct SeverityChoice {
  Strictness severity = Strictness::kError;
  int line = 0;
};

struct Governance {
  std::vector<Policy> policies;
  std::vector<Approver> approvers;
  std::vector<Exemption> exemptions;
  std::map<std::string, SeverityChoice> severities;  // by rule
};

// `root` is all of weir.yaml. Rule ids and keys are checked by policy::CheckGovernance.
Result<Governance> ParseGovernance(const Json& root);

}  // namespace weir
