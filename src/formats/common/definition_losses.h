#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/common/writing.h"

namespace weir {

// The losses of a writer that defines a type once, however often it is used. They are listed in
// full where the type is first used, and by kind at each other use.
class DefinitionLosses {
 public:
  // `target` is as for Losses.
  explicit DefinitionLosses(std::string_view target) : target_(target), pending_(target) {}

  // Notes that the current definition is the first to use a type, at `path`. Returns the type's id.
  size_t Define(const std::string& path);
  // Notes that the current definition uses a type again.
  void Reuse(size_t id, const std::string& path);
  // Makes a definition the current one, and returns the last. Outside any, the id is 0.
  size_t Enter(size_t id);
  // How many definitions lead to this one.
  size_t DepthOf(size_t id) const { return definitions_[id].depth; }

  // Takes the current definition's losses.
  Losses* operator->() { return &pending_; }
  Losses& operator*() { return pending_; }

  std::vector<Finding> Take() &&;

 private:
  struct Definition {
    std::string path;
    size_t parent = 0;
    size_t depth = 0;
    std::vector<size_t> users;
    std::set<std::string> kinds;  // of what is lost in it or beneath it
  };
  struct Use {
    size_t id;
    std::string path;
  };

  void Spread(const std::string& kind, size_t from);

  std::string_view target_;
  Losses pending_;
  std::vector<Finding> losses_;
  std::vector<Definition> definitions_ = std::vector<Definition>(1);
  std::vector<Use> reuses_;
  size_t current_ = 0;
};

}  // namespace weir
