// Making one table what Git wants it to be, as far as the service allows.
#pragma once

#include <optional>

#include "connectors/unity/editor.h"
#include "hub/sync/intent.h"
#include "hub/sync/report.h"
#include "hub/sync/statements.h"

namespace weir::hub::sync {

// One table's change, from its plan to the proof that it has happened.
class Push {
 public:
  // The table as it is at this moment; nothing if there is none.
  using Reader = std::function<Result<std::optional<connectors::SourceObject>>()>;

  // `live` is what `intent` was decided on, and may be null.
  Push(connectors::unity::Editor& editor, connectors::Name table, const Intent& intent,
       const connectors::SourceObject* live)
      : editor_(editor), table_(std::move(table)), intent_(intent), live_(live) {}

  // Writes nothing. Only kCreated, kAltered and kDropped can be applied.
  Result<Synced> Plan(bool allows_drop);
  // Returns the table as it is afterwards.
  Result<std::optional<connectors::SourceObject>> Apply(const Reader& read);

  const std::vector<std::string>& warnings() const { return script_.warnings; }

 private:
  Result<Script> WriteScript() const;
  // Why the service cannot be made to do it; empty if it can.
  Result<std::string> Obstacle();
  Result<std::string> ObstacleToUpdate();
  Status Write();
  Status Verify(const std::optional<connectors::SourceObject>& after) const;

  connectors::unity::Editor& editor_;
  connectors::Name table_;
  const Intent& intent_;
  const connectors::SourceObject* live_;
  connectors::unity::Editor::Home home_;
  Script script_;
  Json loaded_;  // by the open-source server's Delta route
};

}  // namespace weir::hub::sync
