#include "hub/deploy/plan.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

namespace weir::hub {
namespace {

using registry::Entry;
using registry::Key;
using Wanted = Parcel::Wanted;

void Mark(Step& step, SyncState state, std::string detail = "") {
  step.status.state = state;
  step.status.detail = std::move(detail);
}

auto VersionsOf(const registry::SubjectName& subject, const registry::Entries& entries) {
  return std::ranges::subrange(entries.lower_bound({subject, 0}),
                               entries.upper_bound({subject, std::numeric_limits<int>::max()})) |
         std::views::values;
}

}  // namespace

RegionPlan::RegionPlan(const Inventory& inventory, Meanings& stored_meanings, const Region& region,
                       registry::Entries& held)
    : inventory_(inventory),
      stored_meanings_(stored_meanings),
      region_(region),
      held_(held),
      held_meanings_(held) {
  for (const auto& [key, entry] : held) holders_[{key.subject.context, entry.id}] = &entry;
  for (Parcel& parcel : ParcelsFor(inventory, region)) AddStep(std::move(parcel));
  if (!keeps_ids()) FlagOvertaken();
  for (Step& step : steps_) IsDue(step);
}

bool RegionPlan::IsSame(const Step& step, const Entry& there) {
  return MeanTheSame(*step.parcel.entry, stored_meanings_, there, held_meanings_);
}

void RegionPlan::AddStep(Parcel parcel) {
  const Entry& entry = *parcel.entry;
  Step step{.parcel = std::move(parcel),
            .status = {entry.key.subject.ToText(), entry.key.version, entry.id}};
  const Entry* there = FindCounterpart(step);
  if (there == nullptr && step.parcel.wanted == Wanted::kIfThere) return;
  if (there == nullptr) {
    JudgeAbsent(step);
  } else {
    JudgePresent(step, *there);
  }
  if (!step.parcel.barred.empty()) {
    Mark(step, SyncState::kConflict, step.parcel.barred);
  } else if (step.parcel.wanted != Wanted::kIfThere) {
    for (const registry::Reference& reference : entry.references) {
      step.needs.push_back(reference.target);
    }
    const auto [latest, is_first] = latest_.emplace(entry.key.subject, entry.key);
    if (!is_first) step.needs.push_back(std::exchange(latest->second, entry.key));
  }
  places_.emplace(entry.key, steps_.size());
  steps_.push_back(std::move(step));
}

// Where the registry numbers, a version is known by its meaning alone.
const Entry* RegionPlan::FindCounterpart(const Step& step) {
  const auto namesake = held_.find(step.parcel.target);
  const Entry* found = namesake == held_.end() ? nullptr : &namesake->second;
  if (keeps_ids() || (found != nullptr && !found->deleted && IsSame(step, *found))) return found;
  found = nullptr;
  for (const Entry& there : VersionsOf(step.parcel.target.subject, held_)) {
    if ((found == nullptr || found->deleted) && IsSame(step, there)) found = &there;
  }
  return found;
}

void RegionPlan::JudgePresent(Step& step, const Entry& there) {
  step.status.regional_version = there.key.version;
  step.status.regional_id = there.id;
  if (!IsSame(step, there)) {
    const Result<std::string>& meaning = held_meanings_.Of(there);
    Mark(step, SyncState::kConflict,
         meaning ? Format("the region has another schema there, with the id {}", there.id)
                 : "the region's schema cannot be read: " + meaning.error().message);
  } else if (keeps_ids() && there.id != step.status.id) {
    Mark(step, SyncState::kConflict, Format("the region has it under the id {}", there.id));
  } else if (there.deleted && step.parcel.wanted == Wanted::kLive) {
    Mark(step, SyncState::kConflict, "it is deleted in the region, and not in the store");
  } else if (!there.deleted && step.parcel.wanted == Wanted::kDeleted) {
    Mark(step, SyncState::kExtra, "it is deleted in the store");
  } else {
    Mark(step, SyncState::kInSync);
  }
}

// In IMPORT mode a registry checks little, so what it would get wrong is looked for here.
void RegionPlan::JudgeAbsent(Step& step) {
  if (!keeps_ids()) return;
  const registry::SubjectName& subject = step.parcel.target.subject;
  const auto holder = holders_.find({subject.context, step.status.id});
  if (holder == holders_.end()) return;
  if (!IsSame(step, *holder->second)) {
    Mark(step, SyncState::kConflict,
         Format("the region gave this id to {}", holder->second->key.ToText()));
    return;
  }
  for (const Entry& there : VersionsOf(subject, held_)) {
    if (there.id != step.status.id || there.deleted) continue;
    Mark(step, SyncState::kConflict, Format("the region has it as version {}", there.key.version));
  }
}

// An ordinary registration comes last, and producers that use the latest version would go back.
void RegionPlan::FlagOvertaken() {
  std::map<registry::SubjectName, int> present;
  for (Step& step : std::views::reverse(steps_)) {
    const Key& key = step.parcel.entry->key;
    if (step.status.state == SyncState::kInSync) present[key.subject] = key.version;
    if (step.status.state != SyncState::kMissing || !present.contains(key.subject)) continue;
    Mark(step, SyncState::kConflict,
         Format("the region already has version {}, and would take this one for a later one",
                present.at(key.subject)));
  }
}

bool RegionPlan::IsDue(Step& step) const {
  if (step.status.state != SyncState::kMissing) return false;
  for (const Key& key : step.needs) {
    const Step& need = StepOf(key);
    if (!need.is_held && need.status.state != SyncState::kConflict) continue;
    step.is_held = true;
    step.status.detail = "it waits for " + key.ToText();
    return false;
  }
  return true;
}

Entry RegionPlan::Outgoing(const Step& step) const {
  Entry entry = *step.parcel.entry;
  entry.key = step.parcel.target;
  if (!keeps_ids()) entry.key.version = entry.id = 0;
  for (registry::Reference& reference : entry.references) {
    const Step& need = StepOf(reference.target);
    reference.target = {need.parcel.target.subject, need.status.regional_version};
  }
  return entry;
}

void RegionPlan::TakeReadBack(Step& step, Entry entry) {
  const Key key = entry.key;
  JudgePresent(step, held_.insert_or_assign(key, std::move(entry)).first->second);
}

std::string RegionPlan::WhyExtra(const Key& key) const {
  const registry::SubjectName subject = ContextMap(region_.registry.context).ToStore(key.subject);
  const auto stored = inventory_.entries.lower_bound({subject, 0});
  if (stored == inventory_.entries.end() || stored->first.subject != subject) return "";
  const std::string excluder = WhatExcludes(inventory_, stored->first, region_);
  if (!excluder.empty()) return excluder + " keeps it out of this region";
  return inventory_.routes.at(stored->first).regions ? "" : "no rule sends it here";
}

std::vector<SchemaStatus> RegionPlan::Statuses() const {
  std::vector<SchemaStatus> statuses;
  std::set<Key> claimed;
  for (const Step& step : steps_) {
    statuses.push_back(step.status);
    claimed.insert({step.parcel.target.subject, step.status.regional_version});
  }
  const ContextMap contexts(region_.registry.context);
  for (const auto& [key, entry] : held_) {
    if (entry.deleted || claimed.contains(key)) continue;
    std::string detail = WhyExtra(key);
    if (detail.empty() && MatchesAny(region_.registry.exclude, key.subject)) continue;
    statuses.push_back({.subject = contexts.ToStore(key.subject).ToText(),
                        .version = key.version,
                        .id = entry.id,
                        .state = SyncState::kExtra,
                        .regional_version = key.version,
                        .regional_id = entry.id,
                        .detail = std::move(detail)});
  }
  std::ranges::stable_sort(statuses, {},
                           [](const SchemaStatus& s) { return std::tie(s.subject, s.version); });
  return statuses;
}

}  // namespace weir::hub
