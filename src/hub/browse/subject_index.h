// Search over the subjects of a served store, from memory.
#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "hub/registry/registry.h"

namespace weir::hub {

struct SubjectSearch {
  std::string words;     // see SearchWords
  std::string platform;  // if empty, all
  bool only_pii = false;
  size_t offset = 0;
  size_t limit = 0;
};

// Safe from any thread. It costs nothing until the first search, which starts reading the store
// in the background. After that, a commit costs only the subjects that it touches.
class SubjectIndex {
 public:
  SubjectIndex();
  ~SubjectIndex();

  // {total, platforms, indexing, results}. It waits a moment for the index to be current, and
  // otherwise answers from what it has, with `indexing` set.
  Result<Json> Search(Registry& registry, const SubjectSearch& search);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace weir::hub
