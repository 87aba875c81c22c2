// What the gate has to say about a change. It becomes text only in policy/report.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weir::policy {

enum class Severity { kWarning, kError };

// "warning" or "error".
std::string_view SeverityName(Severity severity);

struct Objection {
  std::string rule;  // a stable id
  Severity severity = Severity::kError;
  std::string file;     // from the root of the repository
  int line = 0;         // from 1; 0 for the whole file
  std::string subject;  // as `weir list` shows it, or a contract's id; empty if it is about none
  int version = 0;      // 0 if it is about none
  std::string field;
  std::string message;  // whole sentences: what is wrong, and what to do
  // The recorded reason, if an exemption waives it. It is then shown, and counts as nothing.
  std::string exemption;

  bool operator==(const Objection&) const = default;
};

// A new version, or a contract that is new, edited or removed.
struct Proposal {
  std::string subject;
  int version = 0;           // 0 for a contract
  int previous_version = 0;  // 0 if there is none
  std::string file;
  std::string diff;  // unified, from its first "@@", against the text before; all "+" if it is new
};

// What a new version breaks downstream by changing one field.
struct Breakage {
  struct Consumer {
    std::string kind;  // the label of its node in the graph
    std::string name;
    std::string owner;                 // empty if none is recorded
    std::vector<std::string> columns;  // its own that depend on the field, if they are known
    // Otherwise it reads the subject, and nothing says which fields.
    bool is_certain = true;
  };

  std::string subject;
  int version = 0;
  std::string field;
  std::string change;  // as `weir compare` spells it: "REMOVED"
  std::vector<Consumer> consumers;
};

struct RuleSummary {
  std::string id;
  std::string summary;
};

struct Ruling {
  std::string base;  // a commit's id; empty if there is no commit yet
  std::string head;  // a commit's id, or "staged"
  std::vector<Proposal> proposals;
  std::vector<Objection> objections;
  std::vector<RuleSummary> rules;  // of the objections
  std::vector<Breakage> breakages;

  // Without those that are exempted.
  size_t Count(Severity severity) const;
  bool passed() const { return Count(Severity::kError) == 0; }
};

}  // namespace weir::policy
