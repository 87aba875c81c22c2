#include "hub/deploy/order.h"

#include <unordered_set>

namespace weir::hub {

using registry::Entries;
using registry::Entry;

std::vector<const Entry*> InOrderOfNeed(const Entries& entries) {
  // Depth first, on a stack of its own: a chain may be as long as the registry is large.
  struct Visit {
    Entries::const_iterator at;
    bool needs_are_done = false;
  };
  std::vector<const Entry*> order;
  std::unordered_set<const Entry*> seen;
  std::vector<Visit> stack;
  for (auto start = entries.begin(); start != entries.end(); ++start) {
    stack.push_back({start});
    while (!stack.empty()) {
      const auto [at, needs_are_done] = stack.back();
      stack.pop_back();
      if (needs_are_done) order.push_back(&at->second);
      if (!seen.insert(&at->second).second) continue;
      stack.push_back({at, true});
      for (const registry::Reference& reference : at->second.references) {
        const auto target = entries.find(reference.target);
        if (target != entries.end()) stack.push_back({target});
      }
      if (at != entries.begin() && std::prev(at)->first.subject == at->first.subject) {
        stack.push_back({std::prev(at)});
      }
    }
  }
  return order;
}

}  // namespace weir::hub
