#include "store/new_folders.h"

#include <sys/stat.h>

#include <cerrno>
#include <future>
#include <thread>

#include "io/file.h"
#include "store/worktree.h"

namespace weir::store {
namespace {

std::filesystem::path Nursery(const git::Repository& repository) {
  return repository.git_dir() / "weir-folders";
}

struct NewFile {
  std::string_view path;
  std::string_view content;
};

// Another thread may have made it.
Status MakeFolder(const std::string& folder) {
  if (mkdir(folder.c_str(), 0777) == 0 || errno == EEXIST) return {};
  return CheckIo({errno, std::generic_category()}, folder);
}

Status WriteWithFolders(const std::string& nursery, std::span<const NewFile> files) {
  std::string_view last;  // paths are in order, so its folders are all that are known to be there
  for (const auto& [path, content] : files) {
    const size_t shared = std::ranges::mismatch(path, last).in1 - path.begin();
    for (size_t slash = path.find('/', shared); slash != path.npos;
         slash = path.find('/', slash + 1)) {
      WEIR_RETURN_IF_ERROR(MakeFolder(nursery + std::string(path.substr(0, slash))));
    }
    WEIR_RETURN_IF_ERROR(WriteNewFile(nursery + std::string(path), content));
    last = path;
  }
  return {};
}

}  // namespace

Result<NewFolders> NewFolders::Write(const Snapshot& files) {
  const std::filesystem::path root = files.repository().root();
  NewFolders made;
  std::vector<NewFile> wanted;
  for (const auto& [path, content] : files.pending()) {
    if (!content) continue;
    if (!made.Holds(path)) {
      const std::string missing = FirstMissingFolder(root, path);
      if (missing.empty()) continue;
      made.folders_.insert(missing);
    }
    wanted.push_back({path, *content});
  }
  const std::string nursery = Nursery(files.repository()).string() + '/';
  WEIR_RETURN_IF_ERROR(MakeFolder(nursery));
  // The time goes into the kernel's making of inodes, which threads can share.
  const size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
  std::vector<std::future<Status>> shares;
  for (const std::span<const NewFile> share :
       std::span(wanted) | std::views::chunk(wanted.size() / threads + 1)) {
    shares.push_back(std::async(std::launch::async, WriteWithFolders, nursery, share));
  }
  for (std::future<Status>& share : shares) WEIR_RETURN_IF_ERROR(share.get());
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
