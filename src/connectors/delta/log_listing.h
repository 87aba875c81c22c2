// The files of a _delta_log, told apart by name (N is a version, in 20 digits):
//
//   N.json                          a commit
//   N.checkpoint.parquet            a checkpoint
//   N.checkpoint.PART.PARTS.parquet one part of a checkpoint
//   N.checkpoint.UUID.parquet       a V2 checkpoint; it may also end in .json
//
// Checksums, compacted ranges and _last_checkpoint only spare a reader work, and are passed over.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "base/result.h"

namespace weir::connectors::delta {

struct Checkpoint {
  int64_t version = 0;
  std::vector<std::filesystem::path> files;
};

struct LogListing {
  std::map<int64_t, std::filesystem::path> commits;
  std::vector<Checkpoint> checkpoints;  // those that have all their parts, newest first
  int64_t latest = -1;                  // the highest version of any of these files, or of a part
};

Result<LogListing> ListLog(const std::filesystem::path& log);

}  // namespace weir::connectors::delta
