// What the store holds, how fast it changes, and how often a change breaks.
#include <array>
#include <numeric>

#include "hub/analytics/sections.h"
#include "hub/observations/breaks.h"
#include "hub/observations/moments.h"

namespace weir::hub::analytics {
namespace {

constexpr std::array<std::string_view, 4> kBreakSources = {"imported", kStoppedByApi,
                                                           kStoppedByRegistry, kStoppedByGate};
using BreakCounts = std::array<int64_t, kBreakSources.size()>;

Json WithBreakCounts(Json object, const BreakCounts& counts) {
  for (size_t i = 0; i < counts.size(); ++i) object.Add(std::string(kBreakSources[i]), counts[i]);
  return object;
}

Json DayAt(size_t place, const Sources& sources) {
  return Json::Object({{"day", DayText(sources.first_day + static_cast<int64_t>(place))}});
}

Json MostBroken(const std::map<std::string, int64_t>& counts, size_t limit) {
  std::vector<std::pair<std::string, int64_t>> ranked(counts.begin(), counts.end());
  KeepFirst(ranked, limit, [](const auto& each) { return std::pair(-each.second, each.first); });
  Json list = Json::Array();
  for (const auto& [name, count] : ranked) {
    list.Push(Json::Object({{"subject", name}, {"breaks", count}}));
  }
  return list;
}

}  // namespace

Json Platforms(const Sources& sources) {
  std::map<std::string, std::pair<size_t, size_t>> counts;
  for (size_t i = 0; i < sources.census.subjects.size(); ++i) {
    const Census::History& history = sources.census.histories[i];
    if (!history.is_live) continue;
    auto& [subjects, versions] = counts[sources.census.subjects[i].platform];
    ++subjects;
    versions += history.versions.size();
  }
  Json list = Json::Array();
  for (const auto& [platform, count] : counts) {
    list.Push(Json::Object(
        {{"platform", platform}, {"subjects", count.first}, {"versions", count.second}}));
  }
  return list;
}

Json Evolution(const Sources& sources) {
  const Census& census = sources.census;
  std::vector<int64_t> firsts(sources.request.days);
  std::vector<int64_t> laters(sources.request.days);
  std::vector<std::pair<size_t, int64_t>> changed;
  for (size_t i = 0; i < census.histories.size(); ++i) {
    int64_t count = 0;
    for (bool is_first = true; const Census::Version& version : census.histories[i].versions) {
      if (const std::optional<size_t> place = sources.PlaceOfDay(version.day)) {
        ++(is_first ? firsts : laters)[*place];
        count += is_first ? 0 : 1;
      }
      is_first = false;
    }
    if (count > 0) changed.emplace_back(i, count);
  }
  Json days = Json::Array();
  for (size_t place = 0; place < firsts.size(); ++place) {
    Json day = DayAt(place, sources);
    day.Add("newSubjects", firsts[place]);
    day.Add("newVersions", laters[place]);
    days.Push(std::move(day));
  }
  KeepFirst(changed, sources.request.limit, [&](const auto& each) {
    return std::pair(-each.second, std::string_view(census.subjects[each.first].folder));
  });
  Json busiest = Json::Array();
  for (const auto& [place, count] : changed) {
    Json subject = sources.SubjectAt(place);
    subject.Add("newVersions", count);
    busiest.Push(std::move(subject));
  }
  const int64_t versions = std::reduce(laters.begin(), laters.end());
  return Json::Object({{"newSubjects", std::reduce(firsts.begin(), firsts.end())},
                       {"newVersions", versions},
                       {"perWeek", PerWeek(versions, sources)},
                       {"days", std::move(days)},
                       {"subjects", std::move(busiest)}});
}

Result<Json> Breaks(const Sources& sources) {
  BreakCounts totals{};
  std::vector<BreakCounts> by_day(sources.request.days);
  std::map<std::string, int64_t> by_subject;
  const auto count = [&](size_t source, int64_t day, const std::string& subject) {
    const std::optional<size_t> place = sources.PlaceOfDay(day);
    if (!place || source >= totals.size()) return;
    ++totals[source];
    ++by_day[*place][source];
    ++by_subject[subject];
  };
  for (size_t i = 0; i < sources.census.subjects.size(); ++i) {
    for (const Census::Version& version : sources.census.histories[i].versions) {
      if (version.breaks) count(0, version.day, sources.census.subjects[i].DisplayName());
    }
  }
  WEIR_RETURN_IF_ERROR(sources.state.ForEach(
      "SELECT source, subject, day FROM breaks WHERE day >= ?", {sources.first_day},
      [&](const Json& row) {
        count(std::ranges::find(kBreakSources, row["source"].text()) - kBreakSources.begin(),
              row["day"].AsInt().value_or(0), row["subject"].text());
        return Status();
      }));
  Json days = Json::Array();
  for (size_t place = 0; place < by_day.size(); ++place) {
    days.Push(WithBreakCounts(DayAt(place, sources), by_day[place]));
  }
  const int64_t total = std::reduce(totals.begin(), totals.end());
  Json report = WithBreakCounts(
      Json::Object({{"total", total}, {"perWeek", PerWeek(total, sources)}}), totals);
  report.Add("days", std::move(days));
  report.Add("subjects", MostBroken(by_subject, sources.request.limit));
  return report;
}

}  // namespace weir::hub::analytics
