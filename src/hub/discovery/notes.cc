#include "hub/discovery/notes.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/encodings.h"

namespace weir::hub {
namespace {

using connectors::SourceObject;

Json LinkedTables(const std::vector<connectors::Name>& tables,
                  const std::vector<connectors::ColumnOrigin>& origins,
                  const std::string& context) {
  std::map<std::string, std::set<std::pair<std::string, std::string>>> columns;
  for (const connectors::Name& table : tables) columns[connectors::SubjectOf(table)];
  for (const connectors::ColumnOrigin& origin : origins) {
    columns[connectors::SubjectOf(origin.from)].emplace(origin.from_column, origin.column);
  }
  Json list = Json::Array();
  for (const auto& [name, pairs] : columns) {
    Json entry = Json::Object({{"type", "table"}, {"name", name}, {"context", context}});
    Json links = Json::Array();
    for (const auto& [from, to] : pairs) links.Push(Json::Object({{"from", from}, {"to", to}}));
    if (!pairs.empty()) entry.Add("columns", std::move(links));
    list.Push(std::move(entry));
  }
  return list;
}

void AddUnlessEmpty(Json& object, std::string key, Json value) {
  if (value.text().empty() && value.items().empty() && value.members().empty()) return;
  object.Add(std::move(key), std::move(value));
}

// NOLINTNEXTLINE(misc-no-recursion): notes are two levels deep.
Json MergeNote(const Json& current, const Json& before, const Json& now) {
  if (before == now) return current;
  if (before.is_object() || now.is_object()) {
    Json merged = current.is_object() ? current : Json::Object();
    for (const Json* side : {&before, &now}) {
      for (const auto& [key, value] : side->members()) {
        merged.Set(key, MergeNote(current[key], before[key], now[key]));
      }
    }
    return merged;
  }
  if (!before.is_array() && !now.is_array()) return current == before ? now : current;
  std::vector<Json> items = current.items();
  std::erase_if(items, [&](const Json& item) {
    return std::ranges::contains(before.items(), item) && !std::ranges::contains(now.items(), item);
  });
  for (const Json& item : now.items()) {
    if (!std::ranges::contains(before.items(), item) && !std::ranges::contains(items, item)) {
      items.push_back(item);
    }
  }
  return Json::Array(std::move(items));
}

}  // namespace

Json NotesOf(const SourceObject& object, const std::string& context, const Json& before) {
  const auto unless_unread = [&](const char* key, const Json& value) {
    return std::ranges::contains(object.unread, key) ? before[key] : value;
  };
  const std::set<std::string> tags(object.tags.begin(), object.tags.end());
  Json governance = Json::Object();
  AddUnlessEmpty(governance, "owner", object.owner);
  Json lineage = Json::Object();
  AddUnlessEmpty(lineage, "upstreamSources",
                 LinkedTables(object.upstream, object.column_origins, context));
  AddUnlessEmpty(lineage, "downstreamTargets", LinkedTables(object.downstream, {}, context));

  Json notes = Json::Object();
  AddUnlessEmpty(notes, "description", MendUtf8(object.description));
  AddUnlessEmpty(notes, "tags", unless_unread("tags", Json::Array({tags.begin(), tags.end()})));
  AddUnlessEmpty(notes, "governance", std::move(governance));
  AddUnlessEmpty(notes, "lineage", unless_unread("lineage", lineage));
  return notes;
}

Json MergeNotes(const Json& current, const Json& before, const Json& now) {
  Json inherited = Json::Object();
  for (const char* key :
       {"description", "tags", "governance", "lineage", "deploymentTargets", "deploymentRegions"}) {
    if (current.Find(key) != nullptr) inherited.Add(key, current[key]);
  }
  return MergeNote(inherited, before.is_object() ? before : Json::Object(), now);
}

}  // namespace weir::hub
