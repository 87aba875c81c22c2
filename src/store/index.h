// Finds files by what they say, without reading them all. Private to this folder.
//
// An index only gives hints. It holds the keys of every tree that it was ever asked about, so one
// index serves all commits and branches, and the caller checks each path against its own files.
// A large one is kept in Git's folder, where it may be deleted at any time:
//
//   weir index 1 <tree> <bytes that follow>\n
//   <key>\t<path>\n                               in ascending order
#pragma once

#include <git2.h>

#include <array>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"
#include "io/file_bytes.h"
#include "store/reference.h"

namespace weir::store {

namespace git {
class Repository;
}

// Each is built when it is first needed, since most commands need only the smallest.
enum class Table {
  kSubjects,  // subject.json, by NameKey
  kContents,  // ids' files, by HashKey
  kVersions,  // metadata.json, by IdKey and by the ReferenceKey of each reference
};
inline constexpr size_t kTableCount = 3;

std::string NameKey(std::string_view subject);
std::string HashKey(std::string_view hash);
std::string IdKey(int id);
// Without the context, which the caller checks.
std::string ReferenceKey(const Reference& target);
// Of a subject.json that names no subject, and so might be anyone's.
inline constexpr std::string_view kUnreadableKey = "?";

// Lines of an index, in memory.
class IndexLines {
 public:
  // Does nothing unless the table is about such files.
  void Add(Table table, const std::string& path, std::string_view content);
  void Find(std::string_view key, std::set<std::string>& paths) const;

  const std::set<std::string>& lines() const { return lines_; }

 private:
  std::set<std::string> lines_;
};

// Safe from any thread.
class Index {
 public:
  explicit Index(Table table) : table_(table) {}

  // Every path of `tree` that has the key, and perhaps others.
  Result<std::set<std::string>> Find(const git::Repository& repository, const git_tree* tree,
                                     std::string_view key);

 private:
  Status Cover(const git::Repository& repository, const git_tree* tree);
  Status AddNewFiles(const git::Repository& repository, const git_tree* before,
                     const git_tree* after, const std::string& prefix);
  void Load(const git::Repository& repository);
  void Save(const git::Repository& repository);

  const Table table_;
  std::mutex mutex_;
  std::vector<git_oid> covered_;  // the latest trees whose keys are all here
  std::string_view sorted_;       // in one of the next two
  FileBytes loaded_;
  std::string saved_;
  IndexLines recent_;
};

}  // namespace weir::store
