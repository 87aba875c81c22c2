// How a topic's subject or a table stands against the version that is meant for it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace weir::hub {

struct TargetStatus {
  enum class Kind { kKafkaTopic, kIcebergTable, kSnowflakeTable };
  enum class State {
    kInSync,
    kMissing,   // a deploy would change it
    kConflict,  // no deploy will, as things are
    kManual,    // someone must run `ddl`
    kFailed,
  };

  Kind kind = Kind::kKafkaTopic;
  std::string name;
  std::string subject;  // whose latest version is meant for it
  int version = 0;
  State state = State::kMissing;
  bool deployed = false;  // by this run
  std::vector<std::string> changes;
  std::vector<std::string> notes;  // why it is in conflict or has failed, and what stays different
  std::string ddl;

  void Mark(State new_state, std::string why);
  // Weir only advises on Snowflake, so that alone is never behind.
  bool is_behind() const { return kind != Kind::kSnowflakeTable && state != State::kInSync; }
};

// "kafka_topic", "iceberg_table", "snowflake_table".
std::string_view KindName(TargetStatus::Kind kind);
// "in_sync", "missing", "conflict", "manual", "failed".
std::string_view StateName(TargetStatus::State state);

// As docs/deploy-tables.md describes it.
Json TargetAsJson(const TargetStatus& target);

}  // namespace weir::hub
