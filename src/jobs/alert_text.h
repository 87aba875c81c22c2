// What each kind of channel is sent. However many findings there are, the size is bounded.
#pragma once

#include <string>

#include "base/json.h"
#include "jobs/alert.h"

namespace weir::jobs {

// "Check of 1a2b3c4d: 2 errors, 1 warning"
std::string Headline(const Alert& alert);

// Receivers depend on its keys.
Json WebhookBody(const Alert& alert);
Json SlackBody(const Alert& alert);
std::string EmailBody(const Alert& alert);

}  // namespace weir::jobs
