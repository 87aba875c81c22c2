#include "hub/observations/observer.h"

#include <algorithm>
#include <atomic>
#include <ranges>
#include <set>

#include "base/clock.h"
#include "hub/confluent/lookups.h"
#include "hub/observations/expiry.h"

namespace weir::hub {
namespace {

constexpr std::chrono::seconds kObserverTick{1};
constexpr std::chrono::minutes kSaveEvery{10};
constexpr std::chrono::hours kExpireEvery{1};
// Finding an id's subjects reads the store, and must leave the processor to the requests.
constexpr size_t kSavedInTick = 500;
// Clients choose the keys, so their number and length are bounded.
constexpr size_t kMostLookups = 250'000;
constexpr size_t kLongestLookup = 1024;

Observer::Lookup LookupOfKey(std::string_view key) {
  std::array<std::string_view, 4> parts;
  for (std::string_view& part : parts) {
    part = key.substr(0, key.find('\0'));
    key.remove_prefix(std::min(key.size(), part.size() + 1));
  }
  return {parts[0], parts[1], parts[2], parts[3]};
}

// ".eu", ":.eu:" or "eu" in a path, unless the subject has one of its own.
store::Scope ScopeOfLookup(const Observer::Lookup& lookup) {
  std::string_view context = lookup.context;
  if (context.starts_with(':') && context.ends_with(':')) {
    context = context.substr(1, context.size() - 2);
  }
  if (context.starts_with('.')) context.remove_prefix(1);
  return confluent::ParseScope(lookup.subject, context).value_or(store::Scope());
}

// None if they have gone since.
std::vector<store::Subject> SubjectsLookedUp(const store::Store& store,
                                             const Observer::Lookup& lookup) {
  const store::Scope scope = ScopeOfLookup(lookup);
  const std::string context = scope.context.value_or(std::string(store::kDefaultContext));
  if (lookup.id.empty() && lookup.guid.empty()) {
    return store.Candidates({context, scope.subject}).value_or(std::vector<store::Subject>());
  }
  std::vector<store::Version> holders;
  if (lookup.id.empty()) {
    holders = confluent::FindByGuid(store, lookup.guid).value_or(holders);
  } else {
    holders = store.FindId(store::ParsePositive(lookup.id).value_or(0), context)
                  .and_then([&](const store::IdRecord& id) { return store.Holders(id); })
                  .value_or(holders);
  }
  const auto is_named = [&](const store::Version& holder) {
    return holder.subject.name == scope.subject && holder.subject.context == context;
  };
  const bool names_one = std::ranges::any_of(holders, is_named);
  std::set<std::string> seen;
  std::vector<store::Subject> subjects;
  for (const store::Version& holder : holders) {
    if ((!names_one || is_named(holder)) && seen.insert(holder.subject.folder).second) {
      subjects.push_back(holder.subject);
    }
  }
  return subjects;
}

}  // namespace

Observer::Observer(Registry& registry, state::Database& state,
                   std::function<void(const std::string&)> warn)
    : registry_(registry),
      state_(state),
      warn_(std::move(warn)),
      worker_([this](const std::stop_token& stop) { Work(stop); }) {}

void Observer::Count(const Lookup& lookup) {
  static std::atomic<size_t> threads;
  thread_local const size_t kOwnShard = threads++ % kShardCount;
  thread_local std::string key;
  key.assign(lookup.context).push_back('\0');
  key.append(lookup.id).push_back('\0');
  key.append(lookup.guid).push_back('\0');
  key.append(lookup.subject);
  if (key.size() > kLongestLookup) return;
  Shard& shard = shards_[kOwnShard];
  const std::scoped_lock lock(shard.mutex);
  if (shard.counts.size() < kMostLookups) ++shard.counts[key];
}

void Observer::Collect() {
  const int64_t now = NowMillis();
  for (Shard& shard : shards_) {
    Counts counts;
    {
      const std::scoped_lock lock(shard.mutex);
      counts.swap(shard.counts);
    }
    for (const auto& [key, count] : counts) {
      if (tallies_.size() >= kMostLookups && !tallies_.contains(key)) continue;
      tallies_[key].unsaved.Add({now, count});
    }
  }
}

Result<size_t> Observer::SaveDue(Clock::time_point time) {
  std::erase_if(tallies_, [&](const auto& entry) {
    return entry.second.due <= time && entry.second.unsaved.count == 0;
  });
  std::vector<decltype(tallies_)::pointer> due;
  for (auto& entry : tallies_) {
    if (entry.second.due <= time && due.size() < kSavedInTick) due.push_back(&entry);
  }
  if (due.empty()) return 0;
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry_.Current());
  std::vector<std::pair<store::Subject, Use>> uses;
  for (const auto* entry : due) {
    for (store::Subject& subject : SubjectsLookedUp(store, LookupOfKey(entry->first))) {
      uses.emplace_back(std::move(subject), entry->second.unsaved);
    }
  }
  const auto save = [&]() -> Status {
    for (const auto& [subject, use] : uses) WEIR_RETURN_IF_ERROR(RecordUse(state_, subject, use));
    return {};
  };
  WEIR_RETURN_IF_ERROR(state_.Transaction(save));
  for (auto* entry : due) entry->second = {.due = Clock::now() + kSaveEvery};
  return due.size();
}

void Observer::Work(const std::stop_token& stop) {
  bool is_failing = false;
  const auto succeeded = [&](const auto& result) {
    if (!result && !is_failing) warn_("observations are not saved: " + result.error().message);
    is_failing = !result;
    return result.has_value();
  };
  std::mutex mutex;
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex);
  for (Clock::time_point expiry_due; !stop.stop_requested();) {
    if (expiry_due <= Clock::now()) {
      succeeded(ExpireObservations(state_));
      expiry_due = Clock::now() + kExpireEvery;
    }
    sleeper.wait_for(lock, stop, kObserverTick, [] { return false; });
    Collect();
    succeeded(SaveDue(Clock::now()));
  }
  Collect();
  Result<size_t> saved = kSavedInTick;
  while (succeeded(saved) && *saved > 0) saved = SaveDue(Clock::time_point::max());
}

}  // namespace weir::hub
