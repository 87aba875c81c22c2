#include "hub/deploy/target.h"

#include <array>

namespace weir::hub {

void TargetStatus::Mark(State new_state, std::string why) {
  state = new_state;
  notes.push_back(std::move(why));
}

std::string_view KindName(TargetStatus::Kind kind) {
  constexpr std::array kNames = {"kafka_topic", "iceberg_table", "snowflake_table"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view StateName(TargetStatus::State state) {
  constexpr std::array kNames = {"in_sync", "missing", "conflict", "manual", "failed"};
  return kNames[static_cast<size_t>(state)];
}

Json TargetAsJson(const TargetStatus& target) {
  return Json::Object({{"type", KindName(target.kind)},
                       {"name", target.name},
                       {"subject", target.subject},
                       {"version", target.version},
                       {"state", StateName(target.state)},
                       {"deployed", target.deployed},
                       {"changes", StringList(target.changes)},
                       {"notes", StringList(target.notes)},
                       {"ddl", TextOrNull(target.ddl)}});
}

}  // namespace weir::hub
