// Tells people about findings: the gate's, or the server's own.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "config/alerts.h"
#include "policy/common/ruling.h"

namespace weir::jobs {

struct Alert {
  std::string kind;   // a word for receivers to route by: "check", "drift"
  std::string title;  // what was looked at: "Check of 1a2b3c4d". The channel adds the counts
  std::string link;   // where to read more; may be empty
  std::vector<policy::Objection> findings;
};

// `alert` with only the findings that are for `channel`. Those that are exempted are for none.
Alert ForChannel(const Alert& alert, const AlertChannel& channel);

// Sends ForChannel(alert, channel), unless that has no findings, and returns how many it has. It
// blocks for up to the channel's attempts and timeouts. Safe from several threads. Errors hold no
// variable's value.
Result<size_t> SendAlert(const Alert& alert, const AlertChannel& channel);

}  // namespace weir::jobs
