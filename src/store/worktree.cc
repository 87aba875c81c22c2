#include "store/worktree.h"

#include <sys/stat.h>

#include <cerrno>
#include <fstream>

#include "io/file.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;

std::error_code LastError() { return {errno, std::generic_category()}; }

// A fixed name, so that the next writer can clear away what a killed one left.
fs::path Draft(const fs::path& file) { return file.string() + ".weir-new"; }

std::unexpected<Error> HasEdits(std::string_view path) {
  return Fail(ErrorKind::kConflict,
              "{} has uncommitted changes; commit, stash or remove them first", path);
}

// Removing a folder that still holds something fails, as it should.
void RemoveEmptyFolders(const fs::path& root, const fs::path& file) {
  std::error_code ignored;
  for (fs::path folder = file.parent_path(); folder != root; folder = folder.parent_path()) {
    if (is_directory(fs::symlink_status(folder, ignored))) fs::remove(folder, ignored);
  }
}

// With the file's times and size, git need not read it to know that it is unchanged.
Result<git_index_entry> IndexEntry(const fs::path& file, std::string_view content) {
  struct stat info{};
  if (lstat(file.c_str(), &info) != 0) WEIR_RETURN_IF_ERROR(CheckIo(LastError(), file));
  const auto time = [](const timespec& t) {
    return git_index_time{static_cast<int32_t>(t.tv_sec), static_cast<uint32_t>(t.tv_nsec)};
  };
  git_index_entry entry{.ctime = time(info.st_ctim),
                        .mtime = time(info.st_mtim),
                        .dev = static_cast<uint32_t>(info.st_dev),
                        .ino = static_cast<uint32_t>(info.st_ino),
                        .mode = GIT_FILEMODE_BLOB,
                        .uid = info.st_uid,
                        .gid = info.st_gid,
                        .file_size = static_cast<uint32_t>(info.st_size)};
  WEIR_RETURN_IF_ERROR(
      git::Check(git_odb_hash(&entry.id, content.data(), content.size(), GIT_OBJECT_BLOB)));
  return entry;
}

}  // namespace

Status RequireRealFolders(const fs::path& root, const fs::path& path) {
  for (fs::path folder = path.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(root / folder, ignored);
    if (exists(status) && !is_directory(status)) {
      return Fail(ErrorKind::kConflict, "{} must be a folder, not a file or a link",
                  folder.string());
    }
  }
  return {};
}

std::string FirstMissingFolder(const fs::path& root, std::string_view path) {
  for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    std::error_code ignored;
    const std::string_view folder = path.substr(0, slash);
    if (!exists(fs::symlink_status(root / folder, ignored))) return std::string(folder);
  }
  return "";
}

Result<std::set<std::string>> EditedPaths(const Snapshot& files,
                                          const std::vector<std::string>& paths) {
  std::vector<char*> names;
  names.reserve(paths.size());
  for (const std::string& path : paths) names.push_back(const_cast<char*>(path.c_str()));
  git_status_options options = GIT_STATUS_OPTIONS_INIT;
  options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS |
                  GIT_STATUS_OPT_DISABLE_PATHSPEC_MATCH;
  options.pathspec = {names.data(), names.size()};
  WEIR_ASSIGN_OR_RETURN(
      const auto edits,
      git::Make<git::StatusList>(git_status_list_new, files.repository().get(), &options));
  std::set<std::string> edited;
  for (size_t i = 0; i < git_status_list_entrycount(edits.get()); ++i) {
    const git_status_entry* edit = git_status_byindex(edits.get(), i);
    const git_diff_delta* change =
        edit->head_to_index != nullptr ? edit->head_to_index : edit->index_to_workdir;
    edited.emplace(change->new_file.path);
  }
  return edited;
}

Status RequireNoneOf(const std::set<std::string>& edited, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (edited.contains(path)) return HasEdits(path);
    const auto below = edited.lower_bound(path + '/');
    if (below != edited.end() && below->starts_with(path + '/')) return HasEdits(*below);
  }
  return {};
}

Status RequireNoEdits(const Snapshot& files, const std::vector<std::string>& paths) {
  WEIR_ASSIGN_OR_RETURN(const auto edited, EditedPaths(files, paths));
  if (edited.empty()) return {};
  return HasEdits(*edited.begin());
}

Status RequireRoomForPending(const Snapshot& files) {
  const fs::path root = files.repository().root();
  std::vector<std::string> paths;
  std::string missing;  // a folder, in which nothing can be in the way
  for (const auto& [path, content] : files.pending()) {
    paths.push_back(path);
    if (!missing.empty() && path.starts_with(missing + '/')) continue;
    missing = FirstMissingFolder(root, path);
    WEIR_RETURN_IF_ERROR(RequireRealFolders(root, path));
    WEIR_ASSIGN_OR_RETURN(const git::TreeEntry committed, files.Find(path, GIT_OBJECT_BLOB));
    if (std::error_code ignored; !committed && exists(fs::symlink_status(root / path, ignored))) {
      return HasEdits(path);
    }
  }
  return RequireNoEdits(files, paths);
}

Status PlaceFile(const fs::path& root, const std::string& path,
                 const std::optional<std::string>& content) {
  const fs::path file = root / path;
  std::error_code error;
  if (!content) {
    fs::remove(file, error);
    RemoveEmptyFolders(root, file);
    return CheckIo(error, file);
  }
  create_directories(file.parent_path(), error);
  WEIR_RETURN_IF_ERROR(CheckIo(error, file));
  std::ofstream out(Draft(file), std::ios::binary);
  out << *content;
  out.close();
  if (!out) return CheckIo(LastError(), file);
  fs::rename(Draft(file), file, error);
  return CheckIo(error, file);
}

Status UnplaceFile(const fs::path& root, const std::string& path,
                   const std::optional<std::string>& placed,
                   const std::optional<std::string>& before) {
  const fs::path file = root / path;
  std::error_code ignored;
  fs::remove(Draft(file), ignored);
  const Result<std::string> now = ReadFile(file);
  if (now ? *now == placed : !placed && !exists(file, ignored))
    return PlaceFile(root, path, before);
  RemoveEmptyFolders(root, file);
  return {};
}

Status WriteIndexWithPending(const Snapshot& files, const fs::path& target) {
  const fs::path current = files.repository().git_dir() / "index";
  std::error_code error;
  const fs::file_time_type written = last_write_time(current, error);
  const bool had_index = !error;
  if (had_index) {
    copy_file(current, target, fs::copy_options::overwrite_existing, error);
    WEIR_RETURN_IF_ERROR(CheckIo(error, target));
  }
  WEIR_ASSIGN_OR_RETURN(const auto index, git::Make<git::Index>(git_index_open, target.c_str()));
  for (const auto& [path, content] : files.pending()) {
    if (!content) {
      WEIR_RETURN_IF_ERROR(git::Check(git_index_remove(index.get(), path.c_str(), 0)));
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(auto entry, IndexEntry(files.repository().root() / path, *content));
    entry.path = path.c_str();
    WEIR_RETURN_IF_ERROR(git::Check(git_index_add(index.get(), &entry)));
  }
  WEIR_RETURN_IF_ERROR(git::Check(git_index_write(index.get())));
  if (!had_index) return {};
  // Git rereads the files that are as new as its index. A newer index would hide an edit that the
  // user made in the same second as their last `git add`.
  last_write_time(target, written, error);
  return CheckIo(error, target);
}

}  // namespace weir::store
