// A structural difference between two schemas that are meant to be the same.
#pragma once

#include <string>
#include <vector>

#include "compare/compare.h"

namespace weir::hub {

struct Drift {
  enum class Status { kInSync, kDrifted, kUnknown };

  std::string subject;  // that has drifted, as `weir list` shows it
  // One of these two is set: the source whose live schema is held against Git, or the linked
  // subject that this one is meant to follow.
  std::string source;
  std::string follows;
  Status status = Status::kInSync;
  std::string detail;  // what the fields do not tell
  bool is_breaking = false;
  std::vector<FieldDiff> fields;  // from what is expected to what is there
  std::string mend;               // what to do, in a sentence
  std::string statements;         // that would give the table the expected schema; may be empty
};

// "in_sync", "drifted", "unknown".
std::string_view DriftStatusName(Drift::Status status);

// "Add the field as int64."
std::string MendOf(const FieldDiff& field);

Json DriftAsJson(const Drift& drift);

// What takes `table` to `expected` in the fields that differ; empty where SQL cannot say.
std::string MendingStatements(const Schema& table, const std::string& name, const Schema& expected,
                              const std::vector<FieldDiff>& fields);

}  // namespace weir::hub
