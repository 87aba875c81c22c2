#include "hub/analytics/analytics.h"

#include "base/clock.h"
#include "hub/analytics/sections.h"
#include "hub/observations/expiry.h"
#include "hub/observations/flow_union.h"
#include "hub/observations/moments.h"
#include "hub/open_state.h"

namespace weir::hub {
namespace analytics {
namespace {

constexpr size_t kLongestRanking = 1000;
constexpr size_t kMostUnusedDays = 36'500;

Json Rounded(double value) { return Json::Number(Format("{:.2f}", value)); }

Status CheckRequest(const AnalyticsRequest& request) {
  if (request.days < 1 || std::cmp_greater(request.days, kDaysOfHistory)) {
    return Invalid("the days must be from 1 to {}", kDaysOfHistory);
  }
  if (request.unused_days > kMostUnusedDays) {
    return Invalid("the unused days are at most {}", kMostUnusedDays);
  }
  if (request.limit > kLongestRanking) return Invalid("the limit is at most {}", kLongestRanking);
  return {};
}

// What is declared of a flow wins over what is observed.
Result<std::vector<Flow>> AllFlows(const store::Store& store, state::Database& state,
                                   const SubjectMatcher& matcher) {
  WEIR_ASSIGN_OR_RETURN(std::vector<Flow> observed, ObservedFlows(state));
  WEIR_ASSIGN_OR_RETURN(std::vector<Flow> declared, DeclaredFlows(store));
  std::map<std::string, std::vector<Flow>> parts;
  for (std::vector<Flow>* list : {&observed, &declared}) {
    for (Flow& flow : *list) {
      flow.columns.clear();
      for (std::vector<Dataset>* side : {&flow.inputs, &flow.outputs}) {
        for (Dataset& dataset : *side) {
          dataset.location.clear();
          matcher.Respell(dataset);
        }
      }
      parts[flow.name].push_back(std::move(flow));
    }
  }
  std::vector<Flow> flows;
  flows.reserve(parts.size());
  for (const auto& [name, each] : parts) flows.push_back(UniteFlows(each));
  return flows;
}

Json Totals(const Json& platforms, const Sources& sources) {
  int64_t subjects = 0;
  int64_t versions = 0;
  for (const Json& platform : platforms.items()) {
    subjects += platform["subjects"].AsInt().value_or(0);
    versions += platform["versions"].AsInt().value_or(0);
  }
  return Json::Object({{"subjects", subjects},
                       {"versions", versions},
                       {"contracts", sources.census.contracts.size()},
                       {"flows", sources.flows.size()}});
}

Result<Json> Report(const Sources& sources) {
  const Json platforms = Platforms(sources);
  WEIR_ASSIGN_OR_RETURN(const Json breaks, Breaks(sources));
  WEIR_ASSIGN_OR_RETURN(const Json usage, Usage(sources));
  WEIR_ASSIGN_OR_RETURN(const Json coverage, Coverage(sources));
  WEIR_ASSIGN_OR_RETURN(const Json quality, Quality(sources));
  return Json::Object({{"commit", sources.census.commit},
                       {"from", DayText(sources.first_day)},
                       {"to", DayText(sources.now / kMillisInDay)},
                       {"totals", Totals(platforms, sources)},
                       {"platforms", platforms},
                       {"evolution", Evolution(sources)},
                       {"breaks", breaks},
                       {"usage", usage},
                       {"coverage", coverage},
                       {"producers", TopFlows(sources, &Flow::outputs)},
                       {"consumers", TopFlows(sources, &Flow::inputs)},
                       {"quality", quality}});
}

}  // namespace

std::optional<size_t> Sources::PlaceOfDay(int64_t day) const {
  const auto place = static_cast<size_t>(day - first_day);
  return day >= first_day && place < request.days ? std::optional(place) : std::nullopt;
}

Json Sources::SubjectAt(size_t place) const {
  const store::Subject& subject = census.subjects[place];
  return Json::Object(
      {{"subject", subject.name}, {"context", subject.context}, {"platform", subject.platform}});
}

Json PerWeek(int64_t count, const Sources& sources) {
  constexpr double kDaysInWeek = 7;
  return Rounded(static_cast<double>(count) * kDaysInWeek /
                 static_cast<double>(sources.request.days));
}

Json Percent(int64_t part, int64_t whole) {
  if (whole == 0) return {};
  return Rounded(100 * static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace analytics

Result<Json> Analyze(const store::Store& store, state::Database& state, CensusCache& cache,
                     const AnalyticsRequest& request) {
  WEIR_RETURN_IF_ERROR(analytics::CheckRequest(request));
  WEIR_ASSIGN_OR_RETURN(const auto census, cache.Of(store));
  const SubjectMatcher matcher(census->subjects);
  WEIR_ASSIGN_OR_RETURN(const std::vector<Flow> flows, analytics::AllFlows(store, state, matcher));
  const int64_t now = NowMillis();
  const int64_t first_day = (now / kMillisInDay) - static_cast<int64_t>(request.days) + 1;
  return analytics::Report({request, *census, matcher, flows, state, now, first_day});
}

Result<Json> AnalyzeStore(const std::filesystem::path& folder, const AnalyticsRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(folder));
  WEIR_ASSIGN_OR_RETURN(const auto state, OpenStateIfAny(store));
  CensusCache cache;
  return Analyze(store, *state, cache, request);
}

}  // namespace weir::hub
