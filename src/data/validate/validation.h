// Applies a contract to a data file, with the verdicts that Spark gives a write.
//
// No row is kept in memory. The file is read once to judge its rows; before that once more if there
// are foreign keys, and afterwards once more if rows are to be written.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/result.h"
#include "contract/contract.h"
#include "data/options.h"
#include "data/validate/report.h"

namespace weir::data {

// What follows when sampled values show personal data that the contract does not protect.
enum class OnPii { kIgnore, kWarn, kReject };

struct Validation {
  std::filesystem::path data;
  std::optional<FileFormat> format;  // by default, by its name
  CsvOptions csv;
  std::map<std::string, std::filesystem::path> parents;  // by table
  bool skip_unrunnable = false;
  OnPii on_pii = OnPii::kWarn;

  std::filesystem::path output;  // empty for none
  std::filesystem::path rejects;
  std::optional<bool> escape_formulas;  // in a CSV output; unset if the user has not chosen

  Pace pace;
};

// `object` is as for FindObject. `label` names the contract in errors.
Result<Report> Validate(const Contract& contract, std::string_view object, std::string_view label,
                        const Validation& request);

}  // namespace weir::data
