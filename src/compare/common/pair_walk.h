#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "base/limits.h"

namespace weir {

// Walks the pairs of types that two schemas hold at one path, shortest paths first and without
// recursion. A shared pair is met at its first few paths only, so the walk is linear.
template <typename T>
class PairWalk {
 public:
  struct Step {
    const T* writer;
    const T* reader;
    std::string path;
    const Step* outer;
  };

  // `outer` is the step that holds the pair, if any. A pair is not walked within itself.
  void Add(const T& writer, const T& reader, std::string path, const Step* outer) {
    size_t& visits = visits_[{&writer, &reader}];
    if (visits == kMostPaths) return;
    size_t level = 0;
    for (const Step* open = outer; open != nullptr && visits > 0; open = open->outer) {
      if ((open->writer == &writer && open->reader == &reader) || ++level > kMaxNesting) return;
    }
    ++visits;
    if (path.size() > kLongestPath) path = "..." + path.substr(path.rfind('.') + 1);
    steps_.push_back({&writer, &reader, std::move(path), outer});
  }

  // Null when all that was added has been walked.
  const Step* Next() { return next_ < steps_.size() ? &steps_[next_++] : nullptr; }
  bool Has(const T& writer, const T& reader) const { return visits_.contains({&writer, &reader}); }

 private:
  static constexpr size_t kMostPaths = 8;
  static constexpr size_t kLongestPath = 2000;

  std::deque<Step> steps_;
  size_t next_ = 0;
  std::map<std::pair<const T*, const T*>, size_t> visits_;
};

}  // namespace weir
