#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "hub/schema_source.h"
#include "policy/pii/proposal.h"

namespace weir::hub {

struct PiiRequest {
  std::string schema;    // the argument that the source was loaded from
  std::string contract;  // as for LoadContractArgument; empty for none
  bool record = false;   // in the subject's governance.piiFields
  std::filesystem::path store;
};

struct PiiEntry {
  policy::PiiField found;
  policy::ProtectionProposal proposal;
  std::string protected_by;  // the contract's method; empty if it has none for the field
};

struct PiiReport {
  std::string schema;
  std::optional<std::string> contract;  // its id
  std::vector<PiiEntry> entries;
  std::optional<std::vector<std::string>> recorded;  // the paths that piiFields lacked
  std::vector<Finding> warnings;

  // None without a contract.
  size_t CountUnprotected() const;
};

// With a contract, `source` must be one table or type.
Result<PiiReport> FindPii(const SchemaSource& source, const PiiRequest& request);

// The keys are an interface.
Json PiiReportAsJson(const PiiReport& report);

}  // namespace weir::hub
