#include "formats/common/use_order.h"

#include <algorithm>
#include <limits>

namespace weir {
namespace {

// Tarjan's strongly connected components, on a stack of its own.
class Sorter {
 public:
  explicit Sorter(const std::vector<std::vector<size_t>>& uses)
      : uses_(uses), lowest_(uses.size(), kNew) {
    result_.on_cycle.resize(uses.size());
  }

  UseOrder Run() && {
    for (size_t start = 0; start < uses_.size(); ++start) {
      if (lowest_[start] == kNew) Enter(start);
      while (!path_.empty()) Step();
    }
    return std::move(result_);
  }

 private:
  static constexpr size_t kNew = std::numeric_limits<size_t>::max();
  static constexpr size_t kDone = kNew - 1;

  struct Visit {
    size_t type;
    size_t position;  // in waiting_
    size_t next_use = 0;
  };

  void Enter(size_t type) {
    lowest_[type] = waiting_.size();
    path_.push_back({type, waiting_.size()});
    waiting_.push_back(type);
  }

  void Step() {
    Visit& visit = path_.back();
    if (visit.next_use == uses_[visit.type].size()) return Leave();
    const size_t used = uses_[visit.type][visit.next_use];
    if (lowest_[used] == kNew) return Enter(used);
    if (used == visit.type) result_.on_cycle[used] = true;
    lowest_[visit.type] = std::min(lowest_[visit.type], lowest_[used]);
    ++visit.next_use;
  }

  void Leave() {
    const Visit visit = path_.back();
    path_.pop_back();
    if (lowest_[visit.type] != visit.position) return;
    for (size_t i = visit.position; i < waiting_.size(); ++i) {
      if (waiting_.size() - visit.position > 1) result_.on_cycle[waiting_[i]] = true;
      lowest_[waiting_[i]] = kDone;
      result_.order.push_back(waiting_[i]);
    }
    waiting_.resize(visit.position);
  }

  const std::vector<std::vector<size_t>>& uses_;
  std::vector<size_t> lowest_;  // the earliest position in waiting_ that each type reaches
  std::vector<size_t> waiting_;
  std::vector<Visit> path_;
  UseOrder result_;
};

}  // namespace

UseOrder OrderByUse(const std::vector<std::vector<size_t>>& uses) { return Sorter(uses).Run(); }

}  // namespace weir
