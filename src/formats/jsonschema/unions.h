#pragma once

#include <set>
#include <string>
#include <vector>

#include "formats/jsonschema/budget.h"
#include "schema/schema.h"

namespace weir::jsonschema {

// Makes one field of several alternatives. A union in the model is flat, and has no two branches of
// one unnamed type, so those are merged: two patterns become a string, two lists a list of either.
class Uniter {
 public:
  struct United {
    Field field;
    bool is_exact = true;  // whether it allows just what the alternatives do, and says all they say
    bool is_new = false;   // whether its type is none of theirs
  };

  explicit Uniter(Budget& budget) : budget_(budget) {}

  United Unite(const std::vector<Field>& options);
  // Whether the struct with this key shares a union with another, and so needs a name.
  bool NeedsName(const std::string& key) const { return rivals_.contains(key); }

 private:
  std::vector<TypePtr> Branches(const std::vector<const Field*>& options, bool& is_exact);
  TypePtr Merge(const std::vector<TypePtr>& alike, bool& is_exact);

  Budget& budget_;
  std::set<std::string> rivals_;
};

// Two branches with one key are merged.
std::string BranchKey(const Type& branch);
// Whether a value might fit two branches, so that oneOf and anyOf differ.
bool Overlaps(const UnionType& choice);

}  // namespace weir::jsonschema
