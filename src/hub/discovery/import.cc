#include "hub/discovery/import.h"

#include <algorithm>

#include "hub/discovery/marks.h"
#include "hub/open_state.h"

namespace weir::hub {
namespace {

// As the writer will see it, but without holding its lock for as long as the source takes.
Result<store::Store> StoreToImportInto(const DiscoveryRequest& request) {
  if (request.branch.empty()) return store::Store::Open(request.store);
  WEIR_ASSIGN_OR_RETURN(const auto writer, store::Writer::Begin(request.store, request.branch));
  return writer.store();
}

}  // namespace

Result<Discovery> ImportSource(const DiscoveryRequest& request) {
  const auto stage = [&](std::string_view name) {
    return [&request, name](size_t done, size_t expected) {
      if (request.progress) request.progress(name, done, expected);
      return Status();
    };
  };
  WEIR_ASSIGN_OR_RETURN(const store::Store store, StoreToImportInto(request));
  SurveyRequest wanted{
      .source = request.source, .within = request.within, .progress = stage("Reading")};
  if (request.is_incremental) {
    WEIR_ASSIGN_OR_RETURN(const auto state, OpenStateIfAny(store));
    WEIR_ASSIGN_OR_RETURN(wanted.marks, LoadMarks(*state, request.source));
  }
  WEIR_ASSIGN_OR_RETURN(const Survey survey, SurveySource(store, wanted));

  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(
      Discovery done,
      RecordSurvey(writer, survey, {request.adopts, request.mode, stage("Recording")}));
  if (request.dry_run) return done;
  WEIR_ASSIGN_OR_RETURN(done.commit, std::move(writer).Commit(done.CommitMessage()));

  const auto has_mark = [](const Discovered& object) { return !object.mark.empty(); };
  if (!request.branch.empty() || std::ranges::none_of(done.objects, has_mark)) return done;
  const Status saved = OpenState(store).and_then(
      [&](const auto& state) { return SaveMarks(*state, request.source, done); });
  if (!saved) done.warnings.push_back("the next scan will be a full one: " + saved.error().message);
  return done;
}

}  // namespace weir::hub
