#include "hub/drift/report.h"

#include <algorithm>
#include <set>

#include "hub/discovery/read_source.h"
#include "hub/drift/links.h"
#include "hub/stored_imports.h"

namespace weir::hub {
namespace {

using Standing = Drift::Status;

Standing Gravest(Standing a, Standing b) {
  if (a == Standing::kDrifted || b == Standing::kDrifted) return Standing::kDrifted;
  return a == Standing::kUnknown ? a : b;
}

Result<std::string> StatementsToRestore(const Discovered& object, const std::string& context,
                                        const store::Store& before, const store::Store& after) {
  WEIR_ASSIGN_OR_RETURN(const auto stored, before.Resolve({context, object.name}));
  WEIR_ASSIGN_OR_RETURN(const auto live, after.Resolve({context, object.name, object.version}));
  WEIR_ASSIGN_OR_RETURN(const Document expected, ReadStored(before, stored));
  WEIR_ASSIGN_OR_RETURN(const Document table, ReadStored(after, live));
  return MendingStatements(table.schema, object.name, expected.schema, object.differences);
}

Drift DriftOf(const Discovered& object, const std::string& source) {
  using Seen = Discovered::Outcome;
  Drift drift{.subject = object.subject,
              .source = source,
              .status = Standing::kDrifted,
              .detail = object.detail,
              .is_breaking = !object.violations.empty(),
              .fields = object.differences,
              .mend = Format("Record it with 'weir import {}', or undo it in the source.", source)};
  if (object.outcome == Seen::kAdded) {
    drift.detail = "it is not in Git";
  } else if (object.outcome == Seen::kDropped) {
    drift.detail = "it is gone from the source";
    drift.is_breaking = true;
  } else if (object.outcome == Seen::kAhead) {
    drift.mend = "Apply it to the source, with 'weir sync' or 'weir deploy' where they can.";
  } else if (object.outcome == Seen::kConflict) {
    drift.mend = "Choose a side.";
  } else if (object.outcome != Seen::kChanged || object.differences.empty()) {
    drift.status = object.outcome == Seen::kFailed ? Standing::kUnknown : Standing::kInSync;
    drift.mend.clear();
  }
  return drift;
}

}  // namespace

Standing SourceDrift::status() const {
  Standing gravest = error.empty() ? Standing::kInSync : Standing::kUnknown;
  for (const Drift& drift : subjects) gravest = Gravest(gravest, drift.status);
  return gravest;
}

Standing DriftReport::status() const {
  Standing gravest = Standing::kInSync;
  for (const SourceDrift& source : sources) gravest = Gravest(gravest, source.status());
  for (const Drift& link : links) gravest = Gravest(gravest, link.status);
  return gravest;
}

SourceDrift DriftOfSource(const Discovery& found, const store::Store& before,
                          const store::Store& after) {
  SourceDrift result{.name = found.source};
  for (const Discovered& object : found.objects) {
    Drift& drift = result.subjects.emplace_back(DriftOf(object, found.source));
    if (drift.status != Standing::kUnknown) ++result.compared;
    if (drift.fields.empty() || object.version == 0 || found.context.empty()) continue;
    drift.statements = StatementsToRestore(object, found.context, before, after).value_or("");
  }
  return result;
}

Result<DriftReport> FindDrift(const store::Store& store, const std::vector<Source>& sources,
                              bool only_their_links, const std::function<Status()>& go_on) {
  // All are recorded in one sketch, so that links are between the schemas as they are now.
  WEIR_ASSIGN_OR_RETURN(store::Writer sketch, SketchOn(store));
  DriftReport report;
  LiveView live;
  std::set<std::string> theirs;
  for (const Source& source : sources) {
    const auto progress = [&](size_t, size_t) { return go_on ? go_on() : Status(); };
    const Result<Discovery> found =
        ReadSource(store, {.source = source, .progress = progress})
            .and_then([&](const Recording& record) { return record(sketch); });
    if (!found) {
      report.sources.push_back({source.name, found.error().message});
      if (!source.name.empty()) live.unreachable.emplace(source.name, found.error().message);
      if (source.connector() == nullptr)
        live.unknown_contexts[source.context()] = found.error().message;
      continue;
    }
    report.sources.push_back(DriftOfSource(*found, store, sketch.store()));
    for (const Discovered& object : found->objects) {
      theirs.insert(object.subject);
      if (object.outcome == Discovered::Outcome::kFailed ||
          object.outcome == Discovered::Outcome::kConflict) {
        live.unknown.emplace(object.subject, object.detail);
      }
    }
  }
  WEIR_ASSIGN_OR_RETURN(report.links, CompareLinks(sketch.store(), live));
  std::erase_if(report.links, [&](const Drift& link) {
    return only_their_links && !theirs.contains(link.subject) && !theirs.contains(link.follows);
  });
  return report;
}

Json DriftReportAsJson(const DriftReport& report) {
  Json sources = Json::Array();
  Json drifts = Json::Array();
  for (const SourceDrift& source : report.sources) {
    sources.Push(Json::Object(
        {{"name", source.name},
         {"status", DriftStatusName(source.status())},
         {"error", TextOrNull(source.error)},
         {"compared", source.compared},
         {"drifted", std::ranges::count(source.subjects, Standing::kDrifted, &Drift::status)}}));
    for (const Drift& drift : source.subjects) {
      if (drift.status != Standing::kInSync) drifts.Push(DriftAsJson(drift));
    }
  }
  Json links = Json::Array();
  for (const Drift& link : report.links) links.Push(DriftAsJson(link));
  return Json::Object({{"status", DriftStatusName(report.status())},
                       {"sources", std::move(sources)},
                       {"drifts", std::move(drifts)},
                       {"links", std::move(links)}});
}

}  // namespace weir::hub
