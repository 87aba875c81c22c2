#pragma once

#include <string>
#include <vector>

#include "hub/service/submit.h"

namespace weir::hub {

struct Reservation {
  Submission submission;
  std::vector<int> ids;
};

// Sets ids aside for schemas that are yet to be written.
Result<Reservation> ReserveIds(const Submitter& by, int count, const std::string& note);

}  // namespace weir::hub
