// A change's files, sorted by what they belong to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/change.h"

namespace weir::hub::gate {

inline constexpr std::string_view kContractSuffix = ".odcs.yaml";
// In a version's folder, and in contracts/.
inline constexpr std::string_view kApprovalFolder = "approvals";

struct SubjectFiles {
  std::optional<store::FileChange> settings;
  std::map<int, std::vector<store::FileChange>> versions;
};

struct Docket {
  static Docket Of(const std::vector<store::FileChange>& files);

  std::optional<store::FileChange> settings;
  std::optional<store::FileChange> registry;
  std::optional<store::FileChange> lineage;
  std::map<std::string, SubjectFiles> subjects;  // by folder
  std::vector<store::FileChange> ids;
  std::vector<store::FileChange> contracts;
  // What looks meant for Weir, and lies where nothing reads it.
  std::vector<store::FileChange> strays;
};

// The path of every file beneath `folder`.
Result<std::vector<std::string>> FilesUnder(const store::Store& store, const std::string& folder);

std::string_view FileName(std::string_view path);

// Whether the store has a folder for that version, whole or not.
Result<bool> HasVersion(const store::Store& store, const std::string& subject_folder, int number);

}  // namespace weir::hub::gate
