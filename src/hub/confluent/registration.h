#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/confluent/edit.h"
#include "hub/confluent/offer.h"

namespace weir::hub::confluent {

// The subject's version of the schema, new or not. One that is not new needs no write, so producers
// that register at every start work with a read-only registry.
Reply<store::Version> Register(const Editor& editor, const Offer& offer);

Reply<store::Version> LookUp(const store::Store& store, const Offer& offer, Deleted deleted);

// Each returns why the schema does not fit; nothing if it does. The first tests as Register does.
Reply<std::vector<std::string>> TestAgainstHistory(const store::Store& store, const Offer& offer);
// Without a `number`, against the latest, if there is any.
Reply<std::vector<std::string>> TestAgainstVersion(const store::Store& store, const Offer& offer,
                                                   std::optional<int> number);

}  // namespace weir::hub::confluent
