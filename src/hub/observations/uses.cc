#include "hub/observations/uses.h"

#include <algorithm>

#include "base/clock.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/observed.h"

namespace weir::hub {
namespace {

// In place of a dataset's kind.
constexpr std::string_view kUseOfSubject = "subject";

Status AddUseRow(state::Database& state, std::string_view kind, const Dataset& what,
                 const Use& use) {
  WEIR_RETURN_IF_ERROR(state.Run(
      "INSERT INTO uses (name, kind, platform, context, last_at, count) VALUES (?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE "
      "SET last_at = max(last_at, excluded.last_at), count = count + excluded.count",
      {what.name, kind, what.platform, what.context, std::min(use.last_at, NowMillis()),
       use.count}));
  return {};
}

std::vector<size_t> SubjectsOfUseRow(const Json& row, const SubjectMatcher& matcher,
                                     const TablesByPath& tables) {
  const std::optional<Dataset::Kind> kind = DatasetKindNamed(row["kind"].text());
  if (!kind) {
    const std::optional<size_t> place = matcher.Find(row["context"].text(), row["name"].text());
    return place ? std::vector{*place} : std::vector<size_t>();
  }
  Dataset dataset{*kind, row["name"].text(), row["platform"].text(), row["context"].text()};
  NameByTable(tables, dataset);
  return matcher.Find(dataset);
}

}  // namespace

void Use::Add(const Use& other) {
  last_at = std::max(last_at, other.last_at);
  count += other.count;
}

Status RecordUse(state::Database& state, const store::Subject& subject, const Use& use) {
  return AddUseRow(state, kUseOfSubject, {.name = subject.name, .context = subject.context}, use);
}

Status RecordUse(state::Database& state, const Dataset& dataset, const Use& use) {
  return AddUseRow(state, DatasetKindName(dataset.kind), dataset, use);
}

Result<std::vector<Use>> LoadUses(state::Database& state, const SubjectMatcher& matcher) {
  WEIR_ASSIGN_OR_RETURN(const TablesByPath tables, LoadTablesByPath(state));
  std::vector<Use> uses(matcher.subjects().size());
  const auto add = [&](const Json& row) {
    const Use use{row["last_at"].AsInt().value_or(0), row["count"].AsInt().value_or(0)};
    for (const size_t place : SubjectsOfUseRow(row, matcher, tables)) uses[place].Add(use);
    return Status();
  };
  WEIR_RETURN_IF_ERROR(state.ForEach("SELECT * FROM uses", {}, add));
  return uses;
}

Result<LastUses> LoadLastUses(state::Database& state, std::span<const store::Subject> subjects) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Use> uses, LoadUses(state, SubjectMatcher(subjects)));
  LastUses last;
  for (size_t i = 0; i < subjects.size(); ++i) {
    if (uses[i].count > 0) last[{subjects[i].context, subjects[i].name}] = uses[i].last_at;
  }
  return last;
}

Status RecordUsage(state::Database& state, const UsageReport& report) {
  return state.Transaction([&]() -> Status {
    for (const store::Subject& subject : report.subjects) {
      WEIR_RETURN_IF_ERROR(RecordUse(state, subject, {report.used_at, 1}));
      const std::optional<Dataset> dataset = DatasetOfSubject(subject);
      if (report.application.empty() || !dataset) continue;
      Flow flow{.kind = Flow::Kind::kApplication, .name = report.application};
      (report.is_write ? flow.outputs : flow.inputs).push_back(*dataset);
      WEIR_RETURN_IF_ERROR(In("application", ObserveFlowAlso(state, flow)));
    }
    return {};
  });
}

Result<store::Subject> SubjectCalled(const store::Store& store, std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference reference, store::ParseReference(name));
  WEIR_ASSIGN_OR_RETURN(std::vector<store::Subject> subjects, store.Candidates(reference));
  if (subjects.size() > 1) return store::Ambiguous(subjects);
  // Without a suggestion, which would take a walk of the store for each post.
  if (subjects.empty()) return Fail(ErrorKind::kNotFound, "the store has no subject '{}'", name);
  return std::move(subjects.front());
}

}  // namespace weir::hub
