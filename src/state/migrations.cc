#include "state/migrations.h"

#include <array>

namespace weir::state {
namespace {

// Times are milliseconds since 1970.
constexpr const char* kDiscoveryTables = R"(
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    mode TEXT NOT NULL,
    trigger TEXT NOT NULL,
    request TEXT NOT NULL,  -- JSON: what narrows the scan
    status TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    started_at INTEGER,
    finished_at INTEGER,
    done INTEGER NOT NULL DEFAULT 0,
    expected INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    report TEXT  -- JSON
  );
  CREATE INDEX jobs_of_source ON jobs (source, id);

  -- A source's own change mark, and the version that stood for the table then.
  CREATE TABLE marks (
    origin TEXT NOT NULL,
    subject TEXT NOT NULL,
    mark TEXT NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (origin, subject)
  ) WITHOUT ROWID;
)";

}  // namespace

std::span<const char* const> Migrations() {
  static constexpr std::array kScripts = {
      kDiscoveryTables,
  };
  return kScripts;
}

}  // namespace weir::state
