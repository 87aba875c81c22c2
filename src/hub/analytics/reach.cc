// What is used, by whom, and how much of it the store covers.
#include <set>

#include "base/text.h"
#include "hub/analytics/sections.h"
#include "hub/observations/dataset_names.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/moments.h"
#include "hub/observations/uses.h"
#include "store/layout.h"

namespace weir::hub::analytics {
namespace {

struct CoveredTable {
  std::string name;
  bool has_schema = false;
  bool has_contract = false;
};

// The subjects' tables, and those that only flows or writes name.
class TableSet {
 public:
  explicit TableSet(const Sources& sources) : sources_(sources) {
    for (const auto& [path, tables] : sources.census.contracts) {
      for (const std::string& table : tables) contracted_.insert(ToLower(table));
    }
  }

  void Add(const Dataset& table, bool is_governed) {
    const std::vector<size_t> subjects = sources_.matcher.Find(table);
    if (subjects.size() == 1 && is_governed) governed_.insert(subjects.front());
    if (!subjects.empty()) return;
    const std::string key = ToLower(table.name);
    CoveredTable& entry = others_.try_emplace(key, table.name).first->second;
    entry.has_contract |= is_governed || contracted_.contains(key);
  }

  std::vector<CoveredTable> All() const {
    std::vector<CoveredTable> all;
    for (size_t i = 0; i < sources_.census.subjects.size(); ++i) {
      const store::Subject& subject = sources_.census.subjects[i];
      if (!store::HoldsTables(subject.platform) || !sources_.census.histories[i].is_live) continue;
      all.push_back({subject.DisplayName(), true,
                     governed_.contains(i) || contracted_.contains(ToLower(subject.name))});
    }
    for (const auto& [key, table] : others_) all.push_back(table);
    return all;
  }

 private:
  const Sources& sources_;
  std::set<std::string> contracted_;  // in lower case
  std::set<size_t> governed_;
  std::map<std::string, CoveredTable> others_;
};

Json CoveredBy(const std::vector<CoveredTable>& tables, bool CoveredTable::* has, size_t limit) {
  std::vector<std::string_view> lacking;
  for (const CoveredTable& table : tables) {
    if (!(table.*has)) lacking.push_back(table.name);
  }
  const int64_t count = std::ssize(tables) - std::ssize(lacking);
  KeepFirst(lacking, limit, std::identity());
  return Json::Object({{"tables", count},
                       {"percent", Percent(count, std::ssize(tables))},
                       {"missing", Json::Array({lacking.begin(), lacking.end()})}});
}

}  // namespace

Result<Json> Usage(const Sources& sources) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Use> uses, LoadUses(sources.state, sources.matcher));
  const int64_t cutoff =
      sources.now - (static_cast<int64_t>(sources.request.unused_days) * kMillisInDay);
  std::vector<size_t> used;
  std::vector<size_t> dead;
  size_t unobserved = 0;
  for (size_t i = 0; i < uses.size(); ++i) {
    if (!sources.census.histories[i].is_live) continue;
    if (uses[i].count == 0) {
      ++unobserved;
    } else {
      (uses[i].last_at < cutoff ? dead : used).push_back(i);
    }
  }
  const auto listed = [&](std::vector<size_t> places, const auto& rank) {
    KeepFirst(places, sources.request.limit, [&](size_t place) {
      return std::pair(rank(uses[place]), std::string_view(sources.census.subjects[place].folder));
    });
    Json list = Json::Array();
    for (const size_t place : places) {
      Json subject = sources.SubjectAt(place);
      subject.Add("lastUsedAt", MomentText(uses[place].last_at));
      subject.Add("uses", uses[place].count);
      list.Push(std::move(subject));
    }
    return list;
  };
  return Json::Object({{"unusedDays", sources.request.unused_days},
                       {"used", used.size()},
                       {"dead", dead.size()},
                       {"neverObserved", unobserved},
                       {"deadSubjects", listed(dead, [](const Use& use) { return use.last_at; })},
                       {"mostUsed", listed(used, [](const Use& use) { return -use.count; })}});
}

Result<Json> Coverage(const Sources& sources) {
  TableSet set(sources);
  for (const Flow& flow : sources.flows) {
    for (const std::vector<Dataset>* side : {&flow.inputs, &flow.outputs}) {
      for (const Dataset& dataset : *side) {
        if (dataset.kind == Dataset::Kind::kTable && !IsPath(dataset)) set.Add(dataset, false);
      }
    }
  }
  WEIR_ASSIGN_OR_RETURN(
      const std::vector<Json> written,
      sources.state.Rows("SELECT DISTINCT table_name FROM write_days WHERE day >= ?",
                         {sources.first_day}));
  for (const Json& row : written) set.Add({.name = row["table_name"].text()}, true);
  const std::vector<CoveredTable> tables = set.All();
  const size_t limit = sources.request.limit;
  return Json::Object({{"tables", tables.size()},
                       {"schemas", CoveredBy(tables, &CoveredTable::has_schema, limit)},
                       {"contracts", CoveredBy(tables, &CoveredTable::has_contract, limit)}});
}

Json TopFlows(const Sources& sources, std::vector<Dataset> Flow::* side) {
  std::vector<const Flow*> flows;
  for (const Flow& flow : sources.flows) {
    if (!(flow.*side).empty()) flows.push_back(&flow);
  }
  KeepFirst(flows, sources.request.limit, [&](const Flow* flow) {
    return std::pair(-std::ssize(flow->*side), std::string_view(flow->name));
  });
  Json list = Json::Array();
  for (const Flow* flow : flows) {
    list.Push(Json::Object({{"name", flow->name},
                            {"kind", FlowKindName(flow->kind)},
                            {"type", TextOrNull(flow->type)},
                            {"owner", TextOrNull(flow->owner)},
                            {"datasets", (flow->*side).size()}}));
  }
  return list;
}

}  // namespace weir::hub::analytics
