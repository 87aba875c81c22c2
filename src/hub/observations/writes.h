// The history of governed writes, as the Spark extension reports them. No report holds a row's
// value.
#pragma once

#include <cstdint>
#include <string>

#include "base/json.h"
#include "state/database.h"

namespace weir::hub {

// Keeps the report, and adds it to its table's quality, lineage and last use. Returns false for one
// that it has already.
Result<bool> RecordWrite(state::Database& state, const Json& report);

struct WriteFilter {
  std::string table;    // a glob; if empty, all
  std::string outcome;  // if empty, all
  int64_t since = 0;    // milliseconds since 1970
  size_t offset = 0;
  size_t limit = 0;
};

// {total, writes}: the latest first.
Result<Json> DescribeWrites(state::Database& state, const WriteFilter& filter);

// As SQLite's GLOB spells one of Weir's, where only * and ? are special. An empty one matches all.
std::string SqlGlob(std::string_view glob);

}  // namespace weir::hub
