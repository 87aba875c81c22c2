// Alerts that must not be lost: each waits in the state until its channel has taken it.
#pragma once

#include <string>
#include <vector>

#include "jobs/alert.h"
#include "state/database.h"

namespace weir::jobs {

// Safe from any thread, and beside other processes.
class Outbox {
 public:
  explicit Outbox(state::Database& state) : state_(state) {}

  // For each channel that it concerns. It is held for a minute or until Release, so that what is
  // found about one `topic` in one go is one message.
  Status Queue(const Alert& alert, const std::string& topic, const AlertSettings& settings);
  // `with_failed` also cuts short the waits between tries.
  Status Release(bool with_failed = false);

  // Returns why any were not taken. Those are tried again, ever more rarely, for a week.
  Result<std::vector<std::string>> SendDue(const AlertSettings& settings);

  // The newest first: {id, kind, title, channel, status, attempts, error, createdAt, sentAt,
  // findings}.
  Result<Json> Recent(size_t most);

 private:
  Status Send(const AlertChannel& channel, std::vector<std::string>& failures);

  state::Database& state_;
};

}  // namespace weir::jobs
