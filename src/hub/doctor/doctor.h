// `weir doctor`: whether this machine is set up for what the store needs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/store.h"

namespace weir::hub {

struct Diagnosis {
  enum class Status { kOk, kSkipped, kWarning, kFailed };

  std::string area;  // "install", "store", "source", "region", "key" or "spark"
  std::string name;
  Status status = Status::kOk;
  std::string detail;  // holds no secret
};

// An empty `store` is the enclosing one. Unless `connects`, sources and regions are skipped.
std::vector<Diagnosis> Diagnose(const std::filesystem::path& store, bool connects);

std::vector<Diagnosis> DiagnoseKeys(const store::Store& store);
std::vector<Diagnosis> DiagnoseSpark();

// "ok", "skipped", "warning", "failed".
std::string_view DiagnosisStatusName(Diagnosis::Status status);

}  // namespace weir::hub
