#include "store/objects.h"

#include <fcntl.h>
#include <git2/sys/odb_backend.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/file.h"
#include "store/pack.h"

namespace weir::store {
namespace {

namespace fs = std::filesystem;
using git::Check;
using git::Make;

constexpr std::string_view kIncoming = "weir-objects";
// Git's own unpackLimit. Beyond it, one file for all objects is several times faster.
constexpr size_t kMaxLooseFiles = 100;
constexpr int kBeforeOtherBackends = 999;

Result<git_oid> WriteObjects(const git::Repository& repository, const Snapshot& files,
                             const std::string& message) {
  git_repository* target = repository.get();
  std::vector<git_tree_update> updates;
  for (const auto& [path, content] : files.pending()) {
    git_tree_update update{.action = content ? GIT_TREE_UPDATE_UPSERT : GIT_TREE_UPDATE_REMOVE,
                           .filemode = GIT_FILEMODE_BLOB,
                           .path = path.c_str()};
    if (content) {
      WEIR_RETURN_IF_ERROR(
          Check(git_blob_create_from_buffer(&update.id, target, content->data(), content->size())));
    }
    updates.push_back(update);
  }
  git::Commit parent;
  if (files.commit() != nullptr) {
    WEIR_ASSIGN_OR_RETURN(
        parent, Make<git::Commit>(git_commit_lookup, target, git_commit_id(files.commit())));
  }
  WEIR_ASSIGN_OR_RETURN(const git::Tree before, repository.TreeOf(parent.get()));
  git_oid id;
  WEIR_RETURN_IF_ERROR(
      Check(git_tree_create_updated(&id, target, before.get(), updates.size(), updates.data())));
  WEIR_ASSIGN_OR_RETURN(const auto tree, Make<git::Tree>(git_tree_lookup, target, &id));
  WEIR_ASSIGN_OR_RETURN(const auto* identity, files.Whoami());
  const git_commit* parents[] = {parent.get()};
  // In two steps, since git_commit_create reports success when it could not write the object.
  WEIR_ASSIGN_OR_RETURN(const auto odb, Make<git::Odb>(git_repository_odb, target));
  git_buf text = GIT_BUF_INIT;
  int code = git_commit_create_buffer(
      &text, target, identity->author.get(), identity->committer.get(),
      /*message_encoding=*/nullptr, (message + '\n').c_str(), tree.get(), parent ? 1 : 0, parents);
  if (code == 0) code = git_odb_write(&id, odb.get(), text.ptr, text.size, GIT_OBJECT_COMMIT);
  git_buf_dispose(&text);
  WEIR_RETURN_IF_ERROR(Check(code));
  return id;
}

// Into `incoming`, laid out as Git's folder of objects is.
Result<git_oid> WriteAside(const Snapshot& files, const std::string& message,
                           const fs::path& incoming) {
  std::error_code error;
  create_directories(incoming / "pack", error);
  WEIR_RETURN_IF_ERROR(CheckIo(error, incoming));

  // A backend cannot be taken out again, so this takes a handle of its own.
  WEIR_ASSIGN_OR_RETURN(const auto repository, files.repository().Reopen());
  WEIR_ASSIGN_OR_RETURN(const auto odb, Make<git::Odb>(git_repository_odb, repository->get()));
  if (files.pending().size() > kMaxLooseFiles) {
    WEIR_ASSIGN_OR_RETURN(NewPack* const pack, NewPack::TakeOver(*repository, odb.get()));
    WEIR_ASSIGN_OR_RETURN(const git_oid commit, WriteObjects(*repository, files, message));
    WEIR_RETURN_IF_ERROR(pack->Save(incoming / "pack"));
    return commit;
  }
  git_odb_backend* loose = nullptr;
  WEIR_RETURN_IF_ERROR(
      Check(git_odb_backend_loose(&loose, incoming.c_str(),
                                  /*compression_level=*/-1, /*do_fsync=*/0, 0, 0)));
  WEIR_RETURN_IF_ERROR(Check(git_odb_add_backend(odb.get(), loose, kBeforeOtherBackends)));
  return WriteObjects(*repository, files, message);
}

// All start on their way to the disk before any is waited for, so that they share the wait.
Status Sync(const std::vector<fs::path>& paths) {
  for (const bool waits : {false, true}) {
    for (const fs::path& path : paths) {
      const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
      if (file >= 0 && !waits) sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
      const bool failed = file < 0 || (waits && fsync(file) != 0);
      const std::error_code error(failed ? errno : 0, std::generic_category());
      if (file >= 0) close(file);
      WEIR_RETURN_IF_ERROR(CheckIo(error, path));
    }
  }
  return {};
}

Status MoveIn(const fs::path& incoming, const fs::path& objects) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(incoming, error)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  WEIR_RETURN_IF_ERROR(CheckIo(error, incoming));
  WEIR_RETURN_IF_ERROR(Sync(files));
  // A pack counts once it has its index, so ".pack" goes before ".idx".
  std::ranges::sort(files, std::greater());
  std::vector<fs::path> folders = {objects};
  for (const fs::path& file : files) {
    folders.push_back(objects / file.parent_path().filename());
    // Again if `git gc` has just removed the folder for being empty.
    for (int attempt = 0; attempt == 0 || (error && attempt < 3); ++attempt) {
      create_directory(folders.back(), error);
      if (!error) fs::rename(file, folders.back() / file.filename(), error);
    }
    WEIR_RETURN_IF_ERROR(CheckIo(error, folders.back()));
  }
  return Sync(folders);
}

}  // namespace

Result<git_oid> WriteCommit(const Snapshot& files, const std::string& message) {
  const fs::path incoming = files.repository().git_dir() / kIncoming;
  std::error_code ignored;
  remove_all(incoming, ignored);  // a killed writer's
  const Result<git_oid> commit = WriteAside(files, message, incoming);
  const Status moved =
      commit ? MoveIn(incoming, files.repository().common_dir() / "objects") : Status();
  remove_all(incoming, ignored);
  WEIR_RETURN_IF_ERROR(moved);
  return commit;
}

}  // namespace weir::store
