// Reading a store. To change one, see writer.h.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "config/config.h"
#include "store/reference.h"
#include "store/scopes.h"

namespace weir::store {

class Snapshot;

inline constexpr std::string_view kDefaultMode = "BACKWARD";
// Keys of subject.json, each a list of version numbers.
inline constexpr std::string_view kArchivedVersions = "archivedVersions";
inline constexpr std::string_view kDeletedVersions = "deletedVersions";
// Those of the deleted versions that the registry protocol no longer knows, even by id.
inline constexpr std::string_view kPurgedVersions = "purgedVersions";
// In subject.json, or else, for a Kafka subject, in registry.json.
inline constexpr std::string_view kModeKey = "compatibilityMode";

struct Subject {
  std::string context;
  std::string name;
  std::string platform;
  std::string mode;           // a registry's compatibility mode: its own, or one that it inherits
  std::string folder;         // from the root of the repository
  std::vector<int> versions;  // ascending; empty only if the subject is not stored yet
  Json settings;              // all of subject.json

  // Those that are neither archived nor deleted, ascending. The others still resolve by number
  // and by id, but no new version answers to them.
  std::vector<int> LiveVersions() const;
  // Whether the list of subject.json that has this key holds the version.
  bool Has(std::string_view flag, int version) const;
  // The highest version that is not deleted, or else the highest. There must be one.
  int Latest() const;

  // With its context, unless that is the default one or the platform's own.
  std::string DisplayName() const;
};

struct Version {
  Subject subject;
  int number = 0;
  int id = 0;
  std::string format;  // as --from spells it
  std::string text;    // the source's own form, in UTF-8
  std::string path;    // of the schema's file, from the root of the repository
  Json metadata;       // metadata.json, with the current values of subject.json laid over it
  std::vector<Dependency> dependencies;

  // Whether it was taken from a source, and not proposed by someone.
  bool IsImported() const { return !metadata["sourceInfo"]["importedAt"].is_null(); }
  // "orders-value@2".
  std::string Label() const;
};

// What an id stands for.
struct Content {
  std::string format;
  std::string normalized_text;
  std::vector<Dependency> dependencies;  // by name

  bool operator==(const Content&) const = default;
};

// Stored in the ids' files: it must never change.
std::string ContentHash(const Content& content);

struct IdRecord {
  std::string path;
  Reference holder;  // the first version that had the id
  std::string hash;

  int id() const;
  bool is_global() const;
};

struct Author {
  std::string name;
  std::string email;
};

struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders;
};

// The store as it was committed when it was opened: edits in the working tree do not show, and
// neither do later commits. Threads may share one that belongs to no writer.
class Store {
 public:
  // Opens the store that encloses `folder`; if that is empty, the one that encloses the current
  // folder. kNotFound if there is none.
  static Result<Store> Open(const std::filesystem::path& folder);

  // For this folder alone.
  explicit Store(std::shared_ptr<Snapshot> files) : files_(std::move(files)) {}
  const Snapshot& files() const { return *files_; }

  // The root of the repository.
  std::filesystem::path root() const;

  // The working tree's weir.yaml, or else the committed one. kNotFound if this is no store.
  Result<Config> ReadConfig() const;

  // The folder for what is no part of any commit: Git's own.
  std::filesystem::path private_folder() const;

  // By name, then context. With a platform, only its own.
  Result<std::vector<Subject>> Subjects(std::string_view platform = {}) const;

  // The subjects that `reference` may mean: at most one if it has a context.
  Result<std::vector<Subject>> Candidates(const Reference& reference) const;

  // kNotFound for an unknown subject or version; kInvalid if the context is needed and left out.
  Result<Version> Resolve(const Reference& reference) const;

  Result<Version> Read(const Subject& subject, int number) const;

  // The version that first held `content`, if any does; with a context, under an id of use there.
  Result<std::optional<Reference>> FirstHolder(const Content& content,
                                               std::optional<std::string_view> context = {}) const;

  // The ids whose hash starts with `hash`, which has at least 32 digits. Only an import makes there
  // be several. With a context, those that resolve in it; the one that it prefers is first.
  Result<std::vector<IdRecord>> IdsOf(std::string_view hash,
                                      std::optional<std::string_view> context = {}) const;

  // Every version that has the id, and every one that refers to `target`, deleted or not.
  Result<std::vector<Version>> Holders(const IdRecord& id) const;
  Result<std::vector<Version>> Referrers(const Reference& target) const;

  // What registry.json says of exactly that scope; null if nothing.
  Result<Json> SettingsOf(const Scope& scope) const;
  // The value of `key` in the narrowest scope that has it; null if none has.
  Result<Json> Setting(const Scope& scope, std::string_view key) const;

  // Empty if there is no commit yet.
  std::string commit() const;

  // An id that was imported into `context`, or else a global one. kNotFound if nobody has it.
  Result<IdRecord> FindId(int id, std::string_view context = {}) const;

  // For what must look beneath subjects and versions. Paths start at the repository's root, and
  // kNotFound means that there is no such file.
  Result<std::string> File(const std::string& path) const;
  Result<Json> JsonFile(const std::string& path) const;
  Result<IdRecord> IdAt(const std::string& path) const;
  Result<Subject> SubjectAt(const std::string& folder) const;
  // The names directly in `folder`; none if it does not exist.
  Result<Listing> List(const std::string& folder) const;

 private:
  friend class Writer;

  Result<std::vector<Version>> VersionsWithKey(std::string_view key) const;

  std::shared_ptr<Snapshot> files_;
};

// The error for a name that several contexts hold.
std::unexpected<Error> Ambiguous(const std::vector<Subject>& candidates);

}  // namespace weir::store
