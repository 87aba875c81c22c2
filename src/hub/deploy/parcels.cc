#include "hub/deploy/parcels.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "hub/deploy/order.h"

namespace weir::hub {
namespace {

using registry::Entry;
using registry::Key;
using Wanted = Parcel::Wanted;

// For each version that is excluded or needs one that is, that one.
std::map<Key, Key> FindBarriers(const std::vector<const Entry*>& order, const Inventory& inventory,
                                const Region& region) {
  std::map<Key, Key> barriers;
  for (const Entry* entry : order) {
    if (!WhatExcludes(inventory, entry->key, region).empty()) {
      barriers.emplace(entry->key, entry->key);
    }
    for (const registry::Reference& reference : entry->references) {
      const auto barrier = barriers.find(reference.target);
      if (barrier != barriers.end()) barriers.emplace(entry->key, barrier->second);
    }
  }
  return barriers;
}

// `is_needless` says that sending it would make no further id resolve. Absent if it is not wanted.
std::optional<Wanted> HowRetiredIsWanted(const Inventory::Route& route, bool is_needless) {
  if (!is_needless) return route.is_archived ? Wanted::kArchived : Wanted::kDeleted;
  return route.is_archived ? std::optional(Wanted::kIfThere) : std::nullopt;
}

}  // namespace

std::string WhatExcludes(const Inventory& inventory, const Key& key, const Region& region) {
  const Inventory::Route& route = inventory.routes.at(key);
  if (route.regions && !std::ranges::contains(*route.regions, region.name)) return route.decided_by;
  return ContextMap(region.registry.context).ToRegistry(key.subject) ? ""
                                                                     : "the region's 'context'";
}

std::vector<Parcel> ParcelsFor(const Inventory& inventory, const Region& region) {
  const ContextMap contexts(region.registry.context);
  const std::vector<const Entry*> order = InOrderOfNeed(inventory.entries);
  const std::map<Key, Key> barriers = FindBarriers(order, inventory, region);
  std::vector<Parcel> parcels;
  std::set<Key> referred;
  // A registry holds an id once in a subject, so only the last version with it is sent.
  std::set<std::pair<registry::SubjectName, int>> ids;
  for (const Entry* entry : std::views::reverse(order)) {
    const Inventory::Route& route = inventory.routes.at(entry->key);
    const auto barrier = barriers.find(entry->key);
    const bool is_barred = barrier != barriers.end();
    const bool is_referred = referred.contains(entry->key);
    if ((is_barred && barrier->second == entry->key) || (!route.regions && !is_referred)) continue;

    const bool is_repeated = !ids.emplace(entry->key.subject, entry->id).second;
    std::optional<Wanted> wanted = entry->deleted ? Wanted::kReferred : Wanted::kLive;
    if (entry->deleted && !is_referred) {
      wanted =
          HowRetiredIsWanted(route, is_barred || is_repeated || region.ids != Region::Ids::kWeir);
    }
    if (!wanted) continue;
    Parcel& parcel = parcels.emplace_back(
        entry, Key{*contexts.ToRegistry(entry->key.subject), entry->key.version}, *wanted);
    if (*wanted == Wanted::kIfThere) continue;
    if (is_barred) {
      parcel.barred =
          Format("it needs {}, which {} keeps out of this region", barrier->second.ToText(),
                 WhatExcludes(inventory, barrier->second, region));
      continue;
    }
    for (const registry::Reference& reference : entry->references)
      referred.insert(reference.target);
  }
  std::ranges::reverse(parcels);
  return parcels;
}

}  // namespace weir::hub
