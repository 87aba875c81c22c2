// How rules name properties: `customers.id` by names, or `schema/ID/properties/ID` by ids.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.h"
#include "contract/contract.h"

namespace weir {

struct Target {
  std::string table;
  std::string column;
  const Property* property = nullptr;  // if the table is an object of this contract
};

// Of one contract, which must outlive it.
class References {
 public:
  explicit References(const Contract& contract) : contract_(contract) {}

  // A property of `object`. The object's own name may be left out.
  Result<const Property*> FindProperty(const Property& object, std::string_view reference);

  // What a foreign key points to: in this contract, or else `[database.]table.column`.
  Result<Target> FindTarget(std::string_view reference);

 private:
  using ByWord = std::unordered_map<std::string, std::vector<const Property*>>;

  const Property* Descend(const Property& from, std::span<const std::string> parts,
                          std::vector<std::string>& path);
  const ByWord& MembersOf(const Property& parent);

  const Contract& contract_;
  std::unordered_map<const Property*, ByWord> members_;  // a key may name each of 100,000 columns
};

}  // namespace weir
