#include "hub/observations/expiry.h"

#include <array>

#include "base/clock.h"
#include "hub/observations/moments.h"

namespace weir::hub {
namespace {

struct Retention {
  const char* sql;  // takes the time before which rows go, and how many of the latest may stay
  int days;
  int rows;
};

constexpr int kFlowDays = 100;  // longer than a quarter

constexpr auto kRetentions = std::to_array<Retention>({
    {"DELETE FROM flow_parts WHERE seen_at < ? OR rowid IN "
     "(SELECT rowid FROM flow_parts ORDER BY seen_at DESC LIMIT -1 OFFSET ?)",
     kFlowDays, 200'000},
    {"DELETE FROM runs WHERE seen_at < ? OR rowid IN "
     "(SELECT rowid FROM runs ORDER BY seen_at DESC LIMIT -1 OFFSET ?)",
     kFlowDays, 200'000},
    {"DELETE FROM table_paths WHERE stated_at < ? OR rowid IN "
     "(SELECT rowid FROM table_paths ORDER BY stated_at DESC LIMIT -1 OFFSET ?)",
     kDaysOfHistory, 200'000},
    // An old use is what makes a subject dead, so only paths go by age, and they go first.
    {"DELETE FROM uses WHERE (kind = 'table' AND name GLOB '*/*' AND last_at < ?) OR "
     "(name, kind, platform, context) IN (SELECT name, kind, platform, context FROM uses ORDER BY "
     "kind = 'table' AND name GLOB '*/*', last_at DESC LIMIT -1 OFFSET ?)",
     kDaysOfHistory, 500'000},
    {"DELETE FROM writes WHERE started_at < ? OR id <= (SELECT max(id) FROM writes) - ?",
     kDaysOfHistory, 100'000},
    {"DELETE FROM write_days WHERE day < ? / 86400000 OR rowid IN "
     "(SELECT rowid FROM write_days ORDER BY day DESC LIMIT -1 OFFSET ?)",
     kDaysOfHistory, 1'000'000},
    {"DELETE FROM rule_days WHERE day < ? / 86400000 OR rowid IN "
     "(SELECT rowid FROM rule_days ORDER BY day DESC LIMIT -1 OFFSET ?)",
     kDaysOfHistory, 1'000'000},
    {"DELETE FROM breaks WHERE day < ? / 86400000 OR rowid IN "
     "(SELECT rowid FROM breaks ORDER BY day DESC LIMIT -1 OFFSET ?)",
     kDaysOfHistory, 100'000},
});

}  // namespace

Status ExpireObservations(state::Database& state) {
  for (const auto& [sql, days, rows] : kRetentions) {
    WEIR_RETURN_IF_ERROR(state.Run(sql, {NowMillis() - (days * kMillisInDay), rows}));
  }
  WEIR_RETURN_IF_ERROR(
      state.Run("DELETE FROM write_lineage WHERE digest NOT IN (SELECT lineage FROM writes)"));
  return {};
}

}  // namespace weir::hub
