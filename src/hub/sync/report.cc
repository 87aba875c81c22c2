#include "hub/sync/report.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace weir::hub::sync {
namespace {

constexpr std::array<std::string_view, 10> kSyncedNames = {
    "pulled",  "created", "altered", "dropped",  "matched",
    "skipped", "held",    "manual",  "conflict", "failed"};

size_t CountOf(const Report& report, size_t outcome) {
  return std::ranges::count(report.tables, static_cast<Synced::Outcome>(outcome), &Synced::outcome);
}

std::string PullInWords(const Discovered& found) {
  using enum Discovered::Outcome;
  if (found.outcome == kAdded) return "new in the source";
  if (found.outcome == kDropped) return "dropped in the source";
  if (!found.detail.empty()) return found.detail;
  if (found.differences.empty()) return "what is said about it has changed";
  return (found.violations.empty() ? "" : "BREAKING: ") + DifferencesInWords(found.differences);
}

void AppendDetail(Synced& table, const std::string& more) {
  table.detail += (table.detail.empty() ? "" : "; ") + more;
}

// Where a sync has dealt with the table already.
void AddRecorded(const Discovered& found, Synced& table) {
  table.version = found.version;
  if (found.outcome == Discovered::Outcome::kFailed ||
      found.outcome == Discovered::Outcome::kConflict) {
    table.outcome = Synced::Outcome::kFailed;
    AppendDetail(table, "it is not recorded: " + found.detail);
  } else if (table.outcome == Synced::Outcome::kMatched && !found.differences.empty()) {
    table.outcome = Synced::Outcome::kPulled;
    AppendDetail(table, PullInWords(found));
  }
}

}  // namespace

std::string_view OutcomeName(Synced::Outcome outcome) {
  return kSyncedNames[static_cast<size_t>(outcome)];
}

bool Report::is_settled() const {
  return std::ranges::all_of(tables,
                             [](const Synced& t) { return t.outcome < Synced::Outcome::kHeld; });
}

std::string Report::Summary() const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < kSyncedNames.size(); ++i) {
    if (CountOf(*this, i) > 0) parts.push_back(Format("{} {}", CountOf(*this, i), kSyncedNames[i]));
  }
  if (unchanged > 0 || parts.empty()) parts.push_back(Format("{} unchanged", unchanged));
  return Join(parts, ", ");
}

void Report::AddPulled(const Discovery& recorded, bool is_done) {
  using enum Discovered::Outcome;
  std::map<std::string, size_t> known;
  for (size_t i = 0; i < tables.size(); ++i) known.emplace(tables[i].table, i);
  for (const Discovered& found : recorded.objects) {
    if (known.contains(found.name)) {
      if (is_done) AddRecorded(found, tables[known.at(found.name)]);
    } else if (found.outcome == kUnchanged || found.outcome == kAhead) {
      ++unchanged;
    } else {
      Synced& table = tables.emplace_back(found.name);
      table.detail = PullInWords(found);
      table.version = is_done ? found.version : 0;
      if (found.outcome == kConflict) table.outcome = Synced::Outcome::kConflict;
      if (found.outcome <= kDropped) {
        table.outcome = is_done ? Synced::Outcome::kPulled : Synced::Outcome::kSkipped;
      }
    }
  }
  std::ranges::stable_sort(tables, {}, &Synced::table);
}

Json ReportAsJson(const Report& report) {
  Json summary = Json::Object();
  for (size_t i = 0; i < kSyncedNames.size(); ++i) {
    summary.Add(std::string(kSyncedNames[i]), CountOf(report, i));
  }
  summary.Add("unchanged", report.unchanged);
  Json tables = Json::Array();
  for (const Synced& table : report.tables) {
    tables.Push(Json::Object({{"table", table.table},
                              {"outcome", OutcomeName(table.outcome)},
                              {"version", table.version == 0 ? Json() : Json(table.version)},
                              {"detail", TextOrNull(table.detail)},
                              {"statements", StringList(table.statements)}}));
  }
  return Json::Object({{"source", report.source},
                       {"dryRun", report.dry_run},
                       {"settled", report.is_settled()},
                       {"commit", TextOrNull(report.commit.value_or(""))},
                       {"branch", TextOrNull(report.branch)},
                       {"summary", std::move(summary)},
                       {"tables", std::move(tables)},
                       {"warnings", StringList(report.warnings)}});
}

}  // namespace weir::hub::sync
