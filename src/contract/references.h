// How rules name properties: `customers.id` by names, or `schema/ID/properties/ID` by ids.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "contract/contract.h"

namespace weir {

// A property of `object`. The object's own name may be left out.
Result<const Property*> FindProperty(const Property& object, std::string_view reference);

struct Target {
  std::string table;
  std::string column;
  const Property* property = nullptr;  // if the table is an object of this contract
};

// What a foreign key points to: in this contract, or else `[database.]table.column`.
Result<Target> FindTarget(const Contract& contract, std::string_view reference);

}  // namespace weir
