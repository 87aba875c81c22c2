#include "hub/sync/sync.h"

#include <algorithm>
#include <map>
#include <set>

#include "hub/source_argument.h"
#include "hub/sync/push.h"
#include "hub/sync/settle.h"
#include "store/layout.h"

namespace weir::hub::sync {
namespace {

using LiveTable = std::optional<connectors::SourceObject>;

Status CheckRequest(const Source& source, const Options& options) {
  if (source.type().platform != store::kUnityCatalog) {
    return Fail(ErrorKind::kUnsupported,
                "{} is of type {}, and only unity-catalog is synced; use 'weir import'",
                source.name, source.type().name);
  }
  if ((options.flow == Flow::kPull && options.prefer == Side::kGit) ||
      (options.flow == Flow::kPush && options.prefer == Side::kSource)) {
    return Invalid("the preferred side cannot win if nothing may flow from it");
  }
  return {};
}

// Deals with each claim, and sorts the survey's tables into those to pull and those settled.
class Run {
 public:
  Run(const store::Store& store, Survey survey, connectors::unity::Editor editor,
      const Options& options)
      : store_(store), editor_(std::move(editor)), options_(options), survey_(std::move(survey)) {
    report_ = {.source = survey_.label(), .dry_run = options.dry_run, .warnings = survey_.warnings};
    settlement_.settled = {.source = survey_.source,
                           .origin = survey_.origin,
                           .commit = survey_.commit,
                           .stored = survey_.stored};
    settlement_.pulled = settlement_.settled;
    for (auto& object : survey_.objects) live_.emplace(connectors::SubjectOf(object.name), &object);
  }

  void Handle(const std::string& table, const Claim& claim) {
    if (IsUnread(table)) return;
    Result<std::optional<Synced>> done = TryToSettle(table, claim);
    if (!done) done = Synced{.table = table, .detail = done.error().message};
    if (std::optional<Synced>& synced = *done) report_.tables.push_back(*std::move(synced));
    // Its source's side is not pulled over what Git still wants.
    if (claim.has_proposal() || claim.is_deleted()) taken_.insert(table);
  }

  Result<Report> Finish(const Committer& commit) && {
    std::erase_if(survey_.objects,
                  [&](const auto& o) { return taken_.contains(connectors::SubjectOf(o.name)); });
    std::erase_if(survey_.gone, [&](const std::string& table) { return taken_.contains(table); });
    if (options_.flow == Flow::kPush) {
      WEIR_ASSIGN_OR_RETURN(store::Writer sketch, SketchOn(store_));
      WEIR_ASSIGN_OR_RETURN(const Discovery waiting, RecordSurvey(sketch, survey_));
      report_.AddPulled(waiting, /*is_done=*/false);
    } else {
      settlement_.pulled = std::move(survey_);
    }
    WEIR_ASSIGN_OR_RETURN(const Discovery done, commit([&](store::Writer& writer) {
                            return RecordSettlement(writer, settlement_);
                          }));
    report_.AddPulled(done, /*is_done=*/true);
    report_.commit = done.commit;
    WarnOfShortfalls(done);
    return std::move(report_);
  }

 private:
  bool IsUnread(const std::string& table) const {
    return std::ranges::any_of(survey_.unread, [&](const Unread& unread) {
      return table == unread.name || table.starts_with(unread.name + '.');
    });
  }

  Result<LiveTable> ReadAgain(const std::string& table) const {
    WEIR_ASSIGN_OR_RETURN(const Survey again,
                          SurveySource(store_, {.source = survey_.source, .named = {table}}));
    if (!again.unread.empty()) return Fail(ErrorKind::kIo, "{}", again.unread.front().reason);
    return again.objects.empty() ? LiveTable() : again.objects.front();
  }

  void Settle(const std::string& table, const Claim& claim, LiveTable now) {
    const bool was_there =
        claim.base > 0 && claim.own->subject.settings[kDiscoveryKey]["droppedAt"].is_null();
    if (now) {
      settlement_.settled.objects.push_back(*std::move(now));
    } else if (was_there) {
      settlement_.settled.gone.push_back(table);
    }
    settlement_.claims.emplace(table, claim);
    taken_.insert(table);
  }

  void Warn(const std::string& table, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      std::string line = Format("{}: {}", table, warning);
      if (!std::ranges::contains(report_.warnings, line))
        report_.warnings.push_back(std::move(line));
    }
  }

  // Nothing if there is nothing to tell.
  Result<std::optional<Synced>> TryToSettle(const std::string& table, const Claim& claim) {
    using enum Synced::Outcome;
    const connectors::SourceObject* live = live_.contains(table) ? live_.at(table) : nullptr;
    if (claim.is_deleted() &&
        (live == nullptr ? !std::ranges::contains(survey_.gone, table) : claim.base == 0)) {
      return std::nullopt;
    }
    WEIR_ASSIGN_OR_RETURN(const Intent intent, Decide(store_, claim, live, options_.prefer));
    if (intent.kind == Intent::Kind::kConflict) return Synced{table, kConflict, 0, intent.detail};
    Warn(table, intent.warnings);

    Synced plan{table, kMatched, 0, intent.detail};
    Push push(editor_, connectors::NameOfSubject(table), intent, live);
    if (intent.kind != Intent::Kind::kKeep) {
      WEIR_ASSIGN_OR_RETURN(plan, push.Plan(options_.allows_drop));
    }
    if (plan.outcome == kMatched) {
      Settle(table, claim, live != nullptr ? *live : LiveTable());
      return plan;
    }
    if (options_.flow == Flow::kPull)
      return Synced{table, kSkipped, 0, "Git's change is not pushed"};
    Warn(table, push.warnings());
    if (plan.outcome >= kHeld || options_.dry_run) return plan;

    Result<LiveTable> after = push.Apply([&] { return ReadAgain(table); });
    if (after) {
      Settle(table, claim, *std::move(after));
      if (claim.has_proposal() && claim.links.empty()) pushed_.insert(table);
    } else {
      plan.outcome = kFailed;
      plan.detail = after.error().message;
      // Some of the statements may have run.
      if (const LiveTable now = ReadAgain(table).value_or(LiveTable()); now && live != nullptr)
        *live_.at(table) = *now;
    }
    return plan;
  }

  // Where the table could not be given all that was proposed, the next version says what it has.
  void WarnOfShortfalls(const Discovery& done) {
    for (const Discovered& found : done.objects) {
      if (!pushed_.contains(found.name) || found.differences.empty()) continue;
      Warn(found.name, {Format("v{} records how it differs from what was proposed: {}",
                               found.version, DifferencesInWords(found.differences))});
    }
  }

  const store::Store& store_;
  connectors::unity::Editor editor_;
  const Options& options_;
  Survey survey_;
  std::map<std::string, connectors::SourceObject*> live_;  // in `survey_`
  std::set<std::string> taken_;                            // out of what is pulled
  std::set<std::string> pushed_;
  Settlement settlement_;
  Report report_;
};

}  // namespace

Result<Report> Sync(const store::Store& store, const Source& source, const Options& options,
                    const Committer& commit) {
  WEIR_RETURN_IF_ERROR(CheckRequest(source, options));
  const auto stage = [&](std::string_view name) {
    return [&options, name](size_t done, size_t expected) {
      return options.progress ? options.progress(name, done, expected) : Status();
    };
  };
  WEIR_ASSIGN_OR_RETURN(Survey survey, SurveySource(store, {.source = source,
                                                            .within = options.within,
                                                            .progress = stage("Reading")}));
  WEIR_ASSIGN_OR_RETURN(const auto claims,
                        PendingClaims(store, survey, Selection(source, options.within)));
  WEIR_ASSIGN_OR_RETURN(auto editor, connectors::unity::Editor::Open(source, {store.root()}));
  Run run(store, std::move(survey), std::move(editor), options);
  for (size_t done = 0; const auto& [table, claim] : claims) {
    WEIR_RETURN_IF_ERROR(stage("Syncing")(done++, claims.size()));
    run.Handle(table, claim);
  }
  if (!options.dry_run) return std::move(run).Finish(commit);
  return std::move(run).Finish([&](const Recording& recording) {
    return SketchOn(store).and_then([&](store::Writer sketch) { return recording(sketch); });
  });
}

Result<Report> SyncWorkingTree(const std::filesystem::path& folder, std::string_view source,
                               const Options& options) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(folder));
  WEIR_ASSIGN_OR_RETURN(const Config config, store.ReadConfig());
  WEIR_ASSIGN_OR_RETURN(const Source named, NamedSource(config, source));
  return Sync(store, named, options, [&](const Recording& recording) -> Result<Discovery> {
    WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(folder));
    WEIR_ASSIGN_OR_RETURN(Discovery done, recording(writer));
    WEIR_ASSIGN_OR_RETURN(done.commit, std::move(writer).Commit(done.CommitMessage()));
    return done;
  });
}

}  // namespace weir::hub::sync
