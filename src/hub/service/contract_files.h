// The store's contracts, by id.
#pragma once

#include <string>

#include "hub/service/submit.h"

namespace weir::hub {

// {contracts: [{id, version, status, path}]}
Result<Json> DescribeContracts(const store::Store& store);

// {id, version, status, path, contract}, where the last is the file's text.
Result<Json> DescribeContract(const store::Store& store, const std::string& id);

struct PutContract {
  std::string id;
  Submission submission;
};

// Adds the contract, or replaces the one of its id.
Result<PutContract> SubmitContract(const Submitter& by, std::string_view bytes);

Result<Submission> WithdrawContract(const Submitter& by, const std::string& id);

}  // namespace weir::hub
