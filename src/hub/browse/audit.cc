#include "hub/browse/audit.h"

#include <chrono>

#include "base/encodings.h"
#include "hub/gate/gate.h"
#include "policy/report/report.h"
#include "store/branches.h"

namespace weir::hub {
namespace {

Result<store::Change> ChangeBetween(const store::Store& base, const std::string& head) {
  return store::Change::Open({.folder = base.root(), .base = base.commit(), .head = head});
}

}  // namespace

Result<std::optional<Json>> StoreAudit::Findings(const store::Store& store) {
  constexpr int64_t kSecondsPerDay = 86'400;
  const std::unique_lock turn(turn_, std::chrono::seconds(2));
  const GateOptions options{.whole_store = true};
  const std::string wanted = Format("{} {}", store.commit(), options.now / kSecondsPerDay);
  if (turn && judged_ != wanted) {
    WEIR_ASSIGN_OR_RETURN(const store::Change change, ChangeBetween(store, store.commit()));
    WEIR_ASSIGN_OR_RETURN(const policy::Ruling ruling, JudgeChange(change, options));
    const std::scoped_lock lock(ruling_mutex_);
    ruling_ = policy::RulingAsJson(ruling);
    judged_ = wanted;
  }
  const std::scoped_lock lock(ruling_mutex_);
  return ruling_;
}

Result<Json> DescribeOpenProposals(const store::Store& base) {
  WEIR_ASSIGN_OR_RETURN(const auto branches, store::UnmergedBranches(base));
  Json proposals = Json::Array();
  for (const auto& [name, tip] : branches) {
    const Result<store::Change> change = ChangeBetween(base, tip);
    if (!change && change.error().kind == ErrorKind::kIo) return std::unexpected(change.error());
    // A branch that has nothing to do with the store must not hide the others.
    if (!change || change->files.empty()) continue;
    WEIR_ASSIGN_OR_RETURN(const policy::Ruling ruling, In(MendUtf8(name), JudgeChange(*change)));
    proposals.Push(Json::Object(
        {{"branch", MendUtf8(name)}, {"commit", tip}, {"ruling", policy::RulingAsJson(ruling)}}));
  }
  return Json::Object({{"proposals", std::move(proposals)}});
}

}  // namespace weir::hub
