// What one region is to hold.
#pragma once

#include <string>
#include <vector>

#include "hub/deploy/inventory.h"

namespace weir::hub {

struct Parcel {
  enum class Wanted {
    kLive,
    kDeleted,   // so that its id resolves for old messages
    kArchived,  // it is sent as deleted, but may be live there
    kReferred,  // retired in the store, but another needs it
    kIfThere,   // it is not sent, but is not extra either
  };

  const registry::Entry* entry = nullptr;
  registry::Key target;  // in the region
  Wanted wanted = Wanted::kLive;
  std::string barred;  // why it cannot go, if it refers to what must not
};

// In the order to send them: each after what it refers to.
std::vector<Parcel> ParcelsFor(const Inventory& inventory, const Region& region);

// What keeps the stored version out of `region`, as in "the rule 'gdpr-*'"; empty if nothing does.
std::string WhatExcludes(const Inventory& inventory, const registry::Key& key,
                         const Region& region);

}  // namespace weir::hub
