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

constexpr const char* kObservationTables = R"(
  -- A flow is the union of its parts. A body is JSON, as in lineage.json.
  CREATE TABLE flow_parts (
    flow TEXT NOT NULL,
    part TEXT NOT NULL,
    seen_at INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (flow, part)
  );
  CREATE TABLE table_paths (path TEXT PRIMARY KEY, stated_at INTEGER NOT NULL, body TEXT);

  CREATE TABLE flows_revision (number INTEGER NOT NULL);
  INSERT INTO flows_revision VALUES (0);
  CREATE TRIGGER part_added AFTER INSERT ON flow_parts
    BEGIN UPDATE flows_revision SET number = number + 1; END;
  CREATE TRIGGER part_changed AFTER UPDATE ON flow_parts WHEN old.body IS NOT new.body
    BEGIN UPDATE flows_revision SET number = number + 1; END;
  CREATE TRIGGER part_removed AFTER DELETE ON flow_parts
    BEGIN UPDATE flows_revision SET number = number + 1; END;
  CREATE TRIGGER path_added AFTER INSERT ON table_paths
    BEGIN UPDATE flows_revision SET number = number + 1; END;
  CREATE TRIGGER path_changed AFTER UPDATE ON table_paths WHEN old.body IS NOT new.body
    BEGIN UPDATE flows_revision SET number = number + 1; END;
  CREATE TRIGGER path_removed AFTER DELETE ON table_paths
    BEGIN UPDATE flows_revision SET number = number + 1; END;

  -- OpenLineage's runs, each with what its events have said so far.
  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    flow TEXT NOT NULL,
    event_at INTEGER NOT NULL,
    is_whole INTEGER NOT NULL,  -- it has completed, and names a dataset
    seen_at INTEGER NOT NULL,
    facts TEXT NOT NULL  -- JSON
  );
  CREATE INDEX runs_of_flow ON runs (flow, event_at);

  CREATE TABLE uses (
    name TEXT NOT NULL,
    kind TEXT NOT NULL,  -- subject, table, topic or api
    platform TEXT NOT NULL,
    context TEXT NOT NULL,
    last_at INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (name, kind, platform, context)
  ) WITHOUT ROWID;

  CREATE TABLE writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    write_id TEXT NOT NULL,
    table_name TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    lineage TEXT NOT NULL,  -- the digest of a body in write_lineage
    report TEXT NOT NULL,   -- JSON
    UNIQUE (started_at, table_name, write_id)
  );
  CREATE TABLE write_lineage (digest TEXT PRIMARY KEY, body TEXT NOT NULL);

  -- Sums by days since 1970, which outlast the writes.
  CREATE TABLE write_days (
    day INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    writes INTEGER NOT NULL,
    rejected INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    rows_checked INTEGER NOT NULL,
    rows_failed INTEGER NOT NULL,
    PRIMARY KEY (day, table_name)
  );
  CREATE TABLE rule_days (
    day INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    rule TEXT NOT NULL,
    column_name TEXT NOT NULL,
    writes INTEGER NOT NULL,
    rows_failed INTEGER NOT NULL,
    PRIMARY KEY (day, table_name, rule, column_name)
  );

  -- Changes that were refused as incompatible. The digest makes a second try count as none.
  CREATE TABLE breaks (
    source TEXT NOT NULL,
    subject TEXT NOT NULL,
    digest TEXT NOT NULL,
    day INTEGER NOT NULL,
    PRIMARY KEY (source, subject, digest)
  );
)";

}  // namespace

std::span<const std::string> Migrations() {
  static const std::array kScripts = {std::string(kDiscoveryTables) + kObservationTables};
  return kScripts;
}

}  // namespace weir::state
