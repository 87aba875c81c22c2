#include "hub/watch/scan_job.h"

#include <algorithm>

#include "hub/discovery/marks.h"
#include "hub/drift/ledger.h"
#include "hub/drift/report.h"
#include "hub/service/released.h"
#include "hub/source_argument.h"

namespace weir::hub {
namespace {

using Seen = Discovered::Outcome;

class ScanJob {
 public:
  ScanJob(Registry& registry, state::Database& state, const jobs::JobOrder& order,
          store::Store store, Config config)
      : registry_(registry),
        state_(state),
        order_(order),
        store_(std::move(store)),
        config_(std::move(config)) {}

  Result<RecordedScan> Run(const std::function<Status(size_t, size_t)>& progress) {
    WEIR_ASSIGN_OR_RETURN(const Source source, NamedSource(config_, order_.source));
    const bool has_marks = source.connector() != nullptr;
    SurveyRequest request{
        .source = source, .within = order_.within, .named = order_.named, .progress = progress};
    if (order_.is_incremental && has_marks) {
      WEIR_ASSIGN_OR_RETURN(request.marks, LoadMarks(state_, source));
    }
    WEIR_ASSIGN_OR_RETURN(const Recording recording, ReadSource(store_, request));
    const bool records = source.watch.commits && !registry_.options().is_protected;
    WEIR_ASSIGN_OR_RETURN(RecordedScan scan, records ? Record(recording) : Observe(recording));
    Discovery stored = scan.discovery;
    if (!records)
      std::erase_if(stored.objects, [](const auto& o) { return o.outcome != Seen::kUnchanged; });
    if (has_marks) WEIR_RETURN_IF_ERROR(SaveMarks(state_, source, stored));
    if (records || !source.watch.commits) return scan;
    WEIR_ASSIGN_OR_RETURN(const RecordedScan proposed, Commit(recording));
    scan.discovery.commit = proposed.discovery.commit;
    scan.branch = proposed.branch;
    return scan;
  }

 private:
  Result<RecordedScan> Commit(const Recording& recording) {
    return CommitScan(registry_, {"Weir discovery", "discovery@weir.invalid"}, order_.source,
                      recording);
  }

  Status Note(std::span<const Drift> drifts, bool is_being_recorded) {
    const bool is_complete = !is_being_recorded && order_.within.empty() && order_.named.empty();
    return NoteDrifts(state_, config_.alerts,
                      {order_.source, drifts, is_complete, is_being_recorded});
  }

  // Git stays as it is, so every difference is drift until someone mends it.
  Result<RecordedScan> Observe(const Recording& recording) {
    WEIR_ASSIGN_OR_RETURN(store::Writer sketch, SketchOn(store_));
    WEIR_ASSIGN_OR_RETURN(Discovery found, recording(sketch));
    WEIR_RETURN_IF_ERROR(Note(DriftOfSource(found, store_, sketch.store()).subjects, false));
    return RecordedScan{std::move(found)};
  }

  // Alerts are queued before the commit, since afterwards there is no difference left to find: a
  // server that dies in between has lost nothing. A new table is no cause for one.
  Result<RecordedScan> Record(const Recording& recording) {
    std::vector<Drift> afterwards;
    const auto noting = [&](store::Writer& writer) -> Result<Discovery> {
      WEIR_ASSIGN_OR_RETURN(Discovery found, recording(writer));
      afterwards = DriftOfSource(found, store_, writer.store()).subjects;
      std::vector<Drift> recorded;
      for (auto [drift, object] : std::views::zip(afterwards, found.objects)) {
        if (found.is_refused || object.outcome > Seen::kDropped) continue;
        if (object.outcome != Seen::kAdded) {
          recorded.push_back(drift);
          recorded.back().mend =
              "Weir records it in Git. If it was not meant, undo it in the source.";
        }
        drift.status = Drift::Status::kInSync;
      }
      WEIR_RETURN_IF_ERROR(Note(recorded, /*is_being_recorded=*/true));
      return found;
    };
    WEIR_ASSIGN_OR_RETURN(RecordedScan scan, Commit(noting));
    WEIR_RETURN_IF_ERROR(Note(afterwards, /*is_being_recorded=*/false));
    return scan;
  }

  Registry& registry_;
  state::Database& state_;
  const jobs::JobOrder& order_;
  const store::Store store_;
  const Config config_;
};

}  // namespace

Result<RecordedScan> RunScanJob(Registry& registry, state::Database& state,
                                const jobs::JobOrder& order,
                                const std::function<Status(size_t, size_t)>& progress) {
  WEIR_ASSIGN_OR_RETURN(store::Store store, registry.Latest());
  WEIR_ASSIGN_OR_RETURN(Config config, ReleasedConfig(store));
  return ScanJob(registry, state, order, std::move(store), std::move(config)).Run(progress);
}

Json ScanReport(const RecordedScan& scan) {
  constexpr size_t kMostListed = 1000;
  Json report = DiscoveryAsJson(scan.discovery);
  std::vector<Json> objects = report["objects"].items();
  std::vector<Json> errors;
  for (const Json& object : objects) {
    if (object["outcome"] != OutcomeName(Seen::kFailed) &&
        object["outcome"] != OutcomeName(Seen::kConflict)) {
      continue;
    }
    errors.push_back(Json::Object({{"subject", object["subject"]}, {"message", object["detail"]}}));
  }
  std::ranges::stable_partition(
      objects, [](const Json& object) { return object["outcome"] != OutcomeName(Seen::kAdded); });
  objects.resize(std::min(objects.size(), kMostListed));
  errors.resize(std::min(errors.size(), kMostListed));
  report.Set("objects", Json::Array(std::move(objects)));
  report.Add("errors", Json::Array(std::move(errors)));
  report.Add("branch", TextOrNull(scan.branch));
  return report;
}

Result<Discovery> PreviewScan(const store::Store& store, const SurveyRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const Recording recording, ReadSource(store, request));
  WEIR_ASSIGN_OR_RETURN(store::Writer sketch, SketchOn(store));
  return recording(sketch);
}

}  // namespace weir::hub
