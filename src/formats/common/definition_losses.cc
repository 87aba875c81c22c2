#include "formats/common/definition_losses.h"

#include <utility>

#include "base/limits.h"

namespace weir {

size_t DefinitionLosses::Define(const std::string& path) {
  definitions_.push_back({path, current_, DepthOf(current_) + 1, {current_}});
  return definitions_.size() - 1;
}

void DefinitionLosses::Reuse(size_t id, const std::string& path) {
  definitions_[id].users.push_back(current_);
  // Where a type recurs, its losses are already listed further up the path.
  size_t outer = current_;
  for (size_t steps = 0; outer != 0 && outer != id && steps < kMaxNesting; ++steps) {
    outer = definitions_[outer].parent;
  }
  if (outer != id) reuses_.push_back({id, path});
}

size_t DefinitionLosses::Enter(size_t id) {
  for (Finding& loss : std::exchange(pending_, Losses(target_)).Take()) {
    definitions_[current_].kinds.insert(loss.rule);
    losses_.push_back(std::move(loss));
  }
  return std::exchange(current_, id);
}

std::vector<Finding> DefinitionLosses::Take() && {
  Enter(0);
  for (size_t id = 1; id < definitions_.size(); ++id) {
    for (const std::string& kind : std::set(definitions_[id].kinds)) Spread(kind, id);
  }
  for (const auto& [id, path] : reuses_) {
    const std::string& first = definitions_[id].path;
    for (const std::string& kind : definitions_[id].kinds) {
      losses_.push_back({kind, path,
                         Format("it has the same type as {}, and the same losses of {}",
                                first.empty() ? "the root" : first, kind)});
    }
  }
  return std::move(losses_);
}

void DefinitionLosses::Spread(const std::string& kind, size_t from) {
  std::vector<size_t> reached = {from};
  while (!reached.empty()) {
    const size_t id = reached.back();
    reached.pop_back();
    for (const size_t user : definitions_[id].users) {
      if (definitions_[user].kinds.insert(kind).second) reached.push_back(user);
    }
  }
}

}  // namespace weir
