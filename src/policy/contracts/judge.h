// What the gate says about contracts. It binds and compiles them with the code that Spark runs.
//
// Objections have their rule, its default severity, a line, a field and a message. Lines are those
// of the newer file, and 0 for what it no longer has. JudgeContract and JudgeContractFit may find
// the same fault, and then give equal objections.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/contract.h"
#include "policy/common/ruling.h"
#include "schema/schema.h"

namespace weir::policy {

struct ContractObject {
  std::string name;
  // As fully as the contract says it: `catalog.schema.table`, or fewer parts. In any letter case.
  std::string table;
  int line = 0;
};

struct ContractFile {
  std::string id;
  std::vector<ContractObject> objects;  // in the order of `contract.objects`
  Contract contract;
};

// `bytes` is the file as saved. Errors start with the line.
Result<ContractFile> ReadContractFile(std::string_view bytes);

// What is wrong with it on any table.
std::vector<Objection> JudgeContract(const ContractFile& file);

// What an edit does to the tables and jobs that obey `before`. A null `after` is a deleted file.
std::vector<Objection> JudgeContractChange(const ContractFile& before, const ContractFile* after);

// What would refuse a write to `table`. An empty `object` is the only one.
std::vector<Objection> JudgeContractFit(const ContractFile& file, std::string_view object,
                                        const Schema& table);

// As `weir inspect` spells paths, in the contract's letter case, which a table's need not match.
std::vector<std::string> ProtectedPaths(const ContractFile& file, std::string_view object);

std::span<const RuleSummary> ContractRules();

}  // namespace weir::policy
