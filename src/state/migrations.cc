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
    status TEXT NOT NULL DEFAULT 'queued',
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
  CREATE INDEX jobs_by_status ON jobs (status);

  CREATE TABLE schedules (
    source TEXT NOT NULL,
    mode TEXT NOT NULL,
    last_at INTEGER NOT NULL,
    PRIMARY KEY (source, mode)
  ) WITHOUT ROWID;

  -- Of `source` and `follows`, one is empty.
  CREATE TABLE drifts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    subject TEXT NOT NULL,
    follows TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    is_recorded INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    opened_at INTEGER NOT NULL,
    closed_at INTEGER,
    report TEXT NOT NULL  -- JSON
  );
  CREATE INDEX drifts_by_state ON drifts (state, source);

  CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    kind TEXT NOT NULL,
    topic TEXT NOT NULL,
    title TEXT NOT NULL,
    findings TEXT NOT NULL,  -- JSON
    status TEXT NOT NULL DEFAULT 'pending',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    claimed_until INTEGER NOT NULL DEFAULT 0,
    sent_at INTEGER,
    error TEXT
  );
  CREATE INDEX alerts_by_status ON alerts (status, channel);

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
