#include "hub/browse/subject_index.h"

#include <array>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <unordered_map>

#include "hub/browse/index_entry.h"
#include "hub/gate/docket.h"

namespace weir::hub {
namespace {

constexpr std::chrono::seconds kPatience{2};
constexpr size_t kSubjectsPerBatch = 500;

// The folders of the subjects that differ. Absent unless `after` descends from `before`.
std::optional<std::vector<std::string>> FoldersTouched(const std::string& before,
                                                       const store::Store& after) {
  if (before.empty()) return std::nullopt;
  const Result<store::Change> change =
      store::Change::Open({.folder = after.root(), .base = before, .head = after.commit()});
  if (!change || change->fork.commit() != before) return std::nullopt;
  std::vector<std::string> folders;
  const gate::Docket docket = gate::Docket::Of(change->files);
  folders.reserve(docket.subjects.size());
  for (const auto& [folder, files] : docket.subjects) folders.push_back(folder);
  return folders;
}

class EntryTable {
 public:
  void Put(const std::string& folder, IndexEntry entry) {
    Remove(folder);
    // The folder keeps two that claim one name apart.
    std::string key = entry.name + '\0' + entry.context + '\0' + folder;
    by_folder_[folder] = by_name_.emplace(std::move(key), std::move(entry)).first;
  }

  void Remove(const std::string& folder) {
    const auto found = by_folder_.find(folder);
    if (found == by_folder_.end()) return;
    by_name_.erase(found->second);
    by_folder_.erase(found);
  }

  Json Find(const SubjectSearch& search) const {
    const SearchWords words(search.words);
    std::map<std::string_view, size_t> counts;
    std::array<std::vector<const IndexEntry*>, SearchWords::kRanks> ranked;
    for (const auto& [key, entry] : by_name_) {
      size_t& count = counts[entry.platform];
      if (search.only_pii && entry.pii_fields == 0) continue;
      const std::optional<size_t> rank = words.Rank(entry);
      if (!rank) continue;
      ++count;
      if (search.platform.empty() || search.platform == entry.platform) {
        ranked[*rank].push_back(&entry);
      }
    }
    Json results = Json::Array();
    size_t total = 0;
    for (const IndexEntry* entry : std::views::join(ranked)) {
      if (total++ < search.offset || results.items().size() == search.limit) continue;
      Json result = entry->AsJson();
      result.Add("fieldsFound", StringList(words.FieldsFound(*entry)));
      results.Push(std::move(result));
    }
    Json platforms = Json::Array();
    for (const auto& [name, count] : counts) {
      platforms.Push(Json::Object({{"name", name}, {"count", count}}));
    }
    return Json::Object(
        {{"total", total}, {"platforms", std::move(platforms)}, {"results", std::move(results)}});
  }

 private:
  using ByName = std::map<std::string, IndexEntry>;

  ByName by_name_;
  std::unordered_map<std::string, ByName::iterator> by_folder_;
};

}  // namespace

struct SubjectIndex::State {
  void Add(const store::Store& store, const std::vector<store::Subject>& subjects,
           const std::stop_token& stop) {
    for (size_t start = 0; start < subjects.size(); start += kSubjectsPerBatch) {
      if (stop.stop_requested()) return;
      const auto batch =
          std::span(subjects).subspan(start, std::min(kSubjectsPerBatch, subjects.size() - start));
      std::vector<std::optional<IndexEntry>> entries(batch.size());
      for (size_t i = 0; i < batch.size(); ++i) {
        if (!batch[i].LiveVersions().empty()) entries[i] = IndexEntry::Of(store, batch[i]);
      }
      const std::scoped_lock lock(table_mutex);
      for (size_t i = 0; i < batch.size(); ++i) {
        table.Remove(batch[i].folder);
        if (entries[i]) table.Put(batch[i].folder, *std::move(entries[i]));
      }
      unread = subjects.size() - start - batch.size();
    }
  }

  Status CatchUp(const std::string& before, const store::Store& store,
                 const std::stop_token& stop) {
    std::vector<store::Subject> subjects;
    if (const auto folders = FoldersTouched(before, store)) {
      for (const std::string& folder : *folders) {
        Result<store::Subject> subject = store.SubjectAt(folder);
        if (subject) {
          subjects.push_back(*std::move(subject));
          continue;
        }
        if (subject.error().kind != ErrorKind::kNotFound) return std::unexpected(subject.error());
        const std::scoped_lock lock(table_mutex);
        table.Remove(folder);
      }
    } else {
      WEIR_ASSIGN_OR_RETURN(subjects, store.Subjects());
      const std::scoped_lock lock(table_mutex);
      table = {};
    }
    Add(store, subjects, stop);
    return {};
  }

  void Work(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return wanted.has_value(); }) && !stop.stop_requested()) {
      const store::Store store = *std::exchange(wanted, std::nullopt);
      if (store.commit() == commit) continue;
      const std::string before = outcome ? commit : "";
      lock.unlock();
      Status done = CatchUp(before, store, stop);
      lock.lock();
      commit = store.commit();
      outcome = std::move(done);
      changed.notify_all();
    }
  }

  // Whether the index has reached the served commit.
  Result<bool> Await(Registry& registry) {
    std::unique_lock lock(mutex);
    // Under the lock, so that a slow request cannot send the index back to an older commit.
    WEIR_ASSIGN_OR_RETURN(const store::Store store, registry.Current());
    const std::string target = store.commit();
    if (commit != target || asked != target) {
      // Only the first to ask waits long, so that typing stays quick while a large store is read.
      const bool is_first = std::exchange(asked, target) != target;
      if (is_first) deadline = std::chrono::steady_clock::now() + kPatience;
      wanted = store;
      if (!worker.joinable()) {
        worker = std::jthread([this](const std::stop_token& stop) { Work(stop); });
      }
      changed.notify_all();
      if (!changed.wait_until(lock, deadline, [&] { return commit == asked; })) return false;
    }
    return outcome.transform([] { return true; });
  }

  std::shared_mutex table_mutex;  // for the next two
  EntryTable table;
  size_t unread = 0;

  std::mutex mutex;  // for the rest
  std::condition_variable_any changed;
  std::optional<store::Store> wanted;
  std::string asked;
  std::chrono::steady_clock::time_point deadline;
  std::string commit;  // that `outcome` is of
  Status outcome;
  std::jthread worker;  // last, so that it stops first
};

SubjectIndex::SubjectIndex() : state_(std::make_unique<State>()) {}
SubjectIndex::~SubjectIndex() = default;

Result<Json> SubjectIndex::Search(Registry& registry, const SubjectSearch& search) {
  WEIR_ASSIGN_OR_RETURN(const bool is_current, state_->Await(registry));
  const std::shared_lock lock(state_->table_mutex);
  Json found = state_->table.Find(search);
  found.Add("indexing", is_current ? Json() : Json::Object({{"unread", state_->unread}}));
  return found;
}

}  // namespace weir::hub
