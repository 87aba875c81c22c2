// Changing a store: any number of changes, then one commit or none.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/json.h"
#include "store/change.h"
#include "store/lock.h"
#include "store/store.h"

namespace weir::store {

namespace git {
class Repository;
}

struct NewVersion {
  std::string format;                          // as --from spells it
  std::string text;                            // a valid schema, in UTF-8
  std::string normalized_text;                 // equal for schemas that are to share an id
  std::map<std::string, std::string> derived;  // by format: what is never read back
  Json metadata;                               // keys to set in metadata.json
  std::vector<Dependency> dependencies;        // by name

  // If absent, the one after the highest. A subject's numbers may have gaps, and these be filled.
  std::optional<int> number;
  // The id that a registry gave it. In a named context it resolves only there.
  std::optional<int> imported_id;
  // One from Writer::ReserveIds, for content that has no id yet.
  std::optional<int> reserved_id;
};

// Called between the steps of a commit, so that tests can fail or die at each.
using FaultHook = std::function<Status()>;

// A branch that is not checked out, as is none in a bare repository.
struct Aside {
  std::string name;
  bool is_new = false;
};

// Holds the store's lock for its lifetime, so what it reads stays true until it commits. Nothing
// is written before Commit.
class Writer {
 public:
  // Waits for other writers of the store that encloses `folder` (see Store::Open). With another
  // `branch` than the current one, which starts at HEAD if it is new, the working tree and the
  // index are left alone.
  static Result<Writer> Begin(const std::filesystem::path& folder, const std::string& branch = {});

  // A writer for trying things out on the change's base. It holds no lock, and must not commit.
  static Result<Writer> Sketch(const Change& change);

  struct Initialized {
    std::filesystem::path root;
    bool created = false;
  };
  // Makes `folder` the root of a store, and of a repository if it is not one. An empty `folder`
  // means the enclosing repository, or else the current folder. An existing store is left alone.
  static Result<Initialized> Init(const std::filesystem::path& folder);

  // Includes this writer's changes.
  const Store& store() const { return store_; }

  // Of the commit, and of the versions that are appended from now on.
  void SetAuthor(Author author);

  // The same as a change to the commit that the writer started from.
  Result<Change> AsChange() const;

  // A subject that does not exist yet. It is stored with its first version.
  Result<Subject> NewSubject(const std::string& platform, const std::string& context,
                             const std::string& name) const;

  // Fails if the subject's files have uncommitted edits, which a writer would not see.
  Status RequireClean(const Subject& subject) const;

  void SetMode(Subject& subject, std::string_view mode);
  // Sets a key of subject.json; null removes it.
  void SetSetting(Subject& subject, std::string_view key, Json value);
  // The same for registry.json.
  Status SetSetting(const Scope& scope, std::string_view key, Json value);

  // Sets the next `count` ids aside, and returns the first. No version gets one unless it asks.
  Result<int> ReserveIds(int count, const std::string& note);

  // Appends a version. Whether it is compatible, or new at all, is the caller's to judge.
  // kConflict, with nothing changed, if its number is taken, or its id is by other content.
  Result<Version> Append(Subject& subject, const NewVersion& version);

  // For files that are no part of a released version.
  void Put(const std::string& path, std::optional<std::string> content);

  // Commits the changes and nothing else, and brings the index and the working tree up to date.
  // On failure all three are as they were. Returns the commit's id, if anything changed.
  Result<std::optional<std::string>> Commit(const std::string& message,
                                            const FaultHook& hook = {}) &&;

 private:
  friend class LiveStore;

  Writer(FileLock lock, Store store) : lock_(std::move(lock)), store_(std::move(store)) {}

  static Result<Writer> Lock(const std::shared_ptr<git::Repository>& repository);

  // `start` is the reference at which the branch starts if it is new.
  Status TurnTo(const std::string& branch, const std::string& start = "HEAD");

  Result<int> TakeId(const NewVersion& version, const Reference& holder);

  FileLock lock_;
  Store store_;
  std::optional<Aside> aside_;
  mutable std::set<std::string> clean_folders_;
  mutable std::optional<std::set<std::string>> edited_paths_;  // once many folders were asked about
};

}  // namespace weir::store
