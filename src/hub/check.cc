#include "hub/check.h"

#include <algorithm>

#include "base/text.h"
#include "hub/gate/mend.h"
#include "store/writer.h"

namespace weir::hub {
namespace {

using Extent = store::ChangeRequest::Extent;

// What is uncommitted is the user's to commit, so mends to it are only staged.
Status Fix(const store::ChangeRequest& request, Checked& checked) {
  WEIR_ASSIGN_OR_RETURN(const store::Change change, store::Change::Open(request));
  WEIR_ASSIGN_OR_RETURN(gate::Mend mend, gate::MendChange(change));
  if (mend.notes.empty()) return {};
  checked.mends = std::move(mend.notes);
  if (change.is_stopped || !change.saver.empty() || request.extent == Extent::kStaged) {
    return change.Stage(mend.edits);
  }
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.folder));
  WEIR_ASSIGN_OR_RETURN(const store::Change start, writer.AsChange());
  if (start.head_commit != change.head_commit) {
    return Fail(ErrorKind::kConflict,
                "--fix mends the branch that is checked out, which is not at {}",
                change.head_commit);
  }
  for (auto& [path, content] : mend.edits) writer.Put(path, std::move(content));
  WEIR_ASSIGN_OR_RETURN(checked.commit, std::move(writer).Commit("Mend the branch's versions\n\n" +
                                                                 Join(checked.mends, "\n")));
  return {};
}

// Otherwise a branch with one fault, or a clash, could take no commit until that was mended.
Status ExcuseCommitted(const CheckRequest& request, policy::Ruling& ruling) {
  store::ChangeRequest committed = request.change;
  committed.extent = Extent::kCommitted;
  const Result<store::Change> change = store::Change::Open(committed);
  if (!change || change->is_stopped) return {};
  WEIR_ASSIGN_OR_RETURN(const policy::Ruling before, JudgeChange(*change, request.options));
  for (policy::Objection& objection : ruling.objections) {
    if (objection.severity != policy::Severity::kError) continue;
    if (!std::ranges::contains(before.objections, objection)) continue;
    objection.severity = policy::Severity::kWarning;
    objection.message += " This is already committed, and will stop the merge.";
  }
  return {};
}

}  // namespace

Result<Checked> CheckChange(const CheckRequest& request) {
  Checked checked;
  if (request.fix) WEIR_RETURN_IF_ERROR(Fix(request.change, checked));
  WEIR_ASSIGN_OR_RETURN(const store::Change change, store::Change::Open(request.change));
  WEIR_ASSIGN_OR_RETURN(checked.ruling, JudgeChange(change, request.options));
  if (request.change.extent == Extent::kStaged && !checked.ruling.passed()) {
    WEIR_RETURN_IF_ERROR(ExcuseCommitted(request, checked.ruling));
  }
  return checked;
}

}  // namespace weir::hub
