#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/gate/gate.h"

namespace weir::hub {

struct CheckRequest {
  store::ChangeRequest change;
  GateOptions options;
  bool fix = false;
};

struct Checked {
  policy::Ruling ruling;              // after the mending
  std::vector<std::string> mends;     // a sentence for each
  std::optional<std::string> commit;  // of the mends; absent if they are staged
};

// Of a staged change, only what the next commit would bring in is an error.
Result<Checked> CheckChange(const CheckRequest& request);

}  // namespace weir::hub
