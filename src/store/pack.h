// A backend for libgit2 that gathers new objects as one pack. Private to this folder.
//
// libgit2's own pack builder looks for each object on disk before it takes it, searches for deltas,
// and then inflates and hashes the whole pack again to index it. This one does none of that, and
// leaves deltas to `git gc`. The formats are those of gitformat-pack(5), version 2.
#pragma once

#include <git2/sys/odb_backend.h>
#include <zlib.h>

#include <filesystem>
#include <map>
#include <string>

#include "store/git.h"

namespace weir::store {

class NewPack : private git_odb_backend {
 public:
  // From now on `repository` writes to the pack, which it owns, and reads from it and from
  // `stored`, which must outlive it.
  static Result<NewPack*> TakeOver(const git::Repository& repository, git_odb* stored);

  NewPack(const NewPack&) = delete;
  NewPack& operator=(const NewPack&) = delete;
  ~NewPack() { deflateEnd(&zlib_); }

  // Writes the pack and its index, unsynced. It takes no more objects after that.
  Status Save(const std::filesystem::path& folder);

 private:
  using Id = std::array<unsigned char, GIT_OID_SHA1_SIZE>;
  struct Entry {
    git_object_t type;
    size_t size;
    uint64_t offset;
    uint32_t crc;
    std::string tree;  // a blob is never read back, and so not kept
  };

  explicit NewPack(git_odb* stored);
  static NewPack& Of(git_odb_backend* backend) { return *static_cast<NewPack*>(backend); }

  const Entry* Find(const git_oid* id) const;
  int Add(const git_oid* id, std::string_view content, git_object_t type);
  int Read(const git_oid* id, void** content, size_t* size, git_object_t* type);
  int ReadHeader(const git_oid* id, size_t* size, git_object_t* type) const;
  std::string IndexOfPack(std::string_view checksum) const;

  git_odb* stored_;
  z_stream zlib_{};
  std::string bytes_;
  std::map<Id, Entry> entries_;
};

}  // namespace weir::store
