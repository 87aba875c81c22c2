#include "store/new_folders.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "store/worktree.h"

namespace weir::store {
namespace {

std::filesystem::path Nursery(const git::Repository& repository) {
  return repository.git_dir() / "weir-folders";
}

Status CheckCall(bool succeeded, const std::string& path) {
  return succeeded ? Status() : CheckIo({errno, std::generic_category()}, path);
}

Status WriteNewFile(const std::string& path, std::string_view content) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  WEIR_RETURN_IF_ERROR(CheckCall(file >= 0, path));
  Status written;
  while (written && !content.empty()) {
    const ssize_t count = write(file, content.data(), content.size());
    written = CheckCall(count >= 0 || errno == EINTR, path);
    if (count > 0) content.remove_prefix(count);
  }
  const Status closed = CheckCall(close(file) == 0, path);
  return written ? closed : written;
}

}  // namespace

Result<NewFolders> NewFolders::Write(const Snapshot& files) {
  const std::filesystem::path root = files.repository().root();
  const std::string nursery = Nursery(files.repository()).string() + '/';
  NewFolders made;
  WEIR_RETURN_IF_ERROR(CheckCall(mkdir(nursery.c_str(), 0777) == 0, nursery));
  std::string_view last;  // paths are in order, so its folders are all that may be there already
  for (const auto& [path, content] : files.pending()) {
    if (!content) continue;
    if (!made.Holds(path)) {
      const std::string missing = FirstMissingFolder(root, path);
      if (missing.empty()) continue;
      made.folders_.insert(missing);
    }
    const size_t shared = std::ranges::mismatch(path, last).in1 - path.begin();
    for (size_t slash = path.find('/', shared); slash != path.npos;
         slash = path.find('/', slash + 1)) {
      const std::string folder = nursery + path.substr(0, slash);
      WEIR_RETURN_IF_ERROR(CheckCall(mkdir(folder.c_str(), 0777) == 0, folder));
    }
    WEIR_RETURN_IF_ERROR(WriteNewFile(nursery + path, *content));
    last = path;
  }
  return made;
}

void NewFolders::Discard(const git::Repository& repository) {
  std::error_code ignored;
  remove_all(Nursery(repository), ignored);
}

void NewFolders::MoveIn(const git::Repository& repository) {
  std::erase_if(folders_, [&](const std::string& folder) {
    std::error_code error;
    rename(Nursery(repository) / folder, repository.root() / folder, error);
    return static_cast<bool>(error);
  });
}

bool NewFolders::Holds(std::string_view path) const {
  for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    if (folders_.contains(path.substr(0, slash))) return true;
  }
  return false;
}

}  // namespace weir::store
