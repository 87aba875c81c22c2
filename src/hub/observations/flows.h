// Who reads and writes what, and when each subject was last used. docs/lineage.md says how it gets
// in.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "state/database.h"
#include "store/store.h"

namespace weir::hub {

// What people review: dbt's models, and what applications declare.
inline constexpr std::string_view kLineageFile = "SCHEMASTORE/schema-graph/lineage.json";

struct Dataset {
  enum class Kind { kTable, kTopic, kApi };

  Kind kind = Kind::kTable;
  std::string name;      // `catalog.schema.table` or a path; a topic; an API's subject
  std::string platform;  // as the store spells it; empty if it is not known
  std::string context;   // of its subject; empty if it is not known
  std::string location;  // the cluster, account or host; empty if it is not known
  // The fields that the flow reads, as `weir inspect` spells paths. If empty, it may read any.
  std::vector<std::string> fields;

  bool operator==(const Dataset&) const = default;
};

struct ColumnLink {
  enum class Protection { kNone, kMasked, kTokenized };

  size_t input = 0;  // an index into the flow's inputs
  std::string from;
  size_t output = 0;
  std::string to;
  Protection protection = Protection::kNone;
  // `from` only joins, filters, groups or sorts: `to` depends on it, but holds none of its values.
  bool is_indirect = false;

  bool operator==(const ColumnLink&) const = default;
};

struct Flow {
  enum class Kind { kJob, kApplication };

  Kind kind = Kind::kJob;
  std::string name;  // a declared flow and an observed one may share it
  std::string type;  // "dbt", "spark", "airflow", "dashboard"; may be empty
  std::string owner;
  std::string code;  // where its source is; may be empty
  std::vector<Dataset> inputs;
  std::vector<Dataset> outputs;
  std::vector<ColumnLink> columns;

  bool operator==(const Flow&) const = default;
};

// Those of kLineageFile; none if there is no such file. An error names the file and the line.
Result<std::vector<Flow>> DeclaredFlows(const store::Store& store);

// Those of OpenLineage events and of governed writes.
Result<std::vector<Flow>> ObservedFlows(state::Database& state);

// Changes whenever ObservedFlows would, and not when a job only runs again. It reads one row.
Result<int64_t> FlowsRevision(state::Database& state);

// Milliseconds since 1970, by context and subject. One that is absent was never observed, which
// does not say that it is unused.
using LastUses = std::map<std::pair<std::string, std::string>, int64_t>;
Result<LastUses> LoadLastUses(state::Database& state, std::span<const store::Subject> subjects);

}  // namespace weir::hub
