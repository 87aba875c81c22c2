#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

#include "base/json.h"
#include "base/pattern.h"
#include "compare/jsonschema/node.h"
#include "formats/jsonschema/budget.h"

namespace weir::jsonschema {

// Whether values are valid. As the specification says, `format` is not asserted.
class Validator {
 public:
  explicit Validator(Budget& budget) : budget_(budget) {}

  // Absent where validators could differ, as over a pattern that does not compile, or when the
  // budget is spent.
  std::optional<bool> Allows(const Node& node, const Json& value);
  // The same for the node's own keywords, without its branches and what it implies.
  std::optional<bool> AllowsAlone(const Node& node, const Json& value);

  // For work that is done on its behalf.
  void Spend(size_t steps) { budget_.Spend(steps); }

  bool Matches(std::string_view pattern, std::string_view text);
  // What `object` demands of the member of that name, `unevaluated` aside.
  Nodes NodesFor(const Node& object, std::string_view name);

 private:
  using Evaluated = std::unordered_set<const Json*>;  // members' values, or items

  std::optional<bool> Conclude(bool (Validator::*check)(const Node&, const Json&), const Node& node,
                               const Json& value);
  bool Check(const Node& node, const Json& value);
  bool CheckBranches(const Node& node, const Json& value);
  bool CheckAlone(const Node& node, const Json& value);
  bool CheckNumber(const Node& node, const Json& value);
  bool CheckItems(const Node& node, const Json& array);
  bool CheckMembers(const Node& node, const Json& object);
  bool CheckUnevaluated(const Node& node, const Json& value);
  void Evaluate(const Node& node, const Json& value, const Node& asker, std::set<const Node*>& seen,
                Evaluated& evaluated);

  Budget& budget_;
  std::map<std::string, std::optional<Pattern>, std::less<>> patterns_;
  // For one value at a time.
  std::map<std::pair<const Node*, const Json*>, bool> known_;
  std::deque<Json> names_;
  size_t depth_ = 0;
  bool is_unsure_ = false;
};

}  // namespace weir::jsonschema
