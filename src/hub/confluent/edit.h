// How each of the protocol's writes goes through the registry.
#pragma once

#include <functional>
#include <string>

#include "hub/confluent/terms.h"
#include "hub/registry/registry.h"

namespace weir::hub::confluent {

struct Editor {
  Registry& registry;
  store::Author author;
};

// As Registry::Write. The gate's objections become a refusal.
Reply<void> Edit(const Editor& editor,
                 const std::function<Reply<std::string>(store::Writer&)>& operation,
                 const Waiver& waiver = {});

}  // namespace weir::hub::confluent
