#include "store/pack.h"

#include <git2/sys/errors.h>
#include <git2/sys/repository.h>
#include <openssl/sha.h>

#include <bit>
#include <cstring>

#include "base/text.h"
#include "io/file.h"

namespace weir::store {
namespace {

constexpr uint32_t kPackVersion = 2;
constexpr size_t kPackHeaderSize = 12;

template <std::unsigned_integral T>
void AppendBigEndian(T value, std::string& out) {
  for (int shift = 8 * sizeof(T); shift > 0;) out += static_cast<char>(value >> (shift -= 8));
}

// The type and four bits of the size, then seven bits a byte; a high bit says that more follow.
void AppendObjectHeader(git_object_t type, size_t size, std::string& out) {
  out += static_cast<char>(static_cast<unsigned>(type) << 4 | (size & 15));
  for (size >>= 4; size > 0; size >>= 7) {
    out.back() = static_cast<char>(out.back() | 0x80);
    out += static_cast<char>(size & 0x7f);
  }
}

const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

// Both files end in the hash of all that is before it.
std::string AppendChecksum(std::string& bytes) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(Unsigned(bytes), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()));
  bytes += digest;
  return digest;
}

}  // namespace

NewPack::NewPack(git_odb* stored)
    : git_odb_backend{.version = GIT_ODB_BACKEND_VERSION},
      stored_(stored),
      bytes_(kPackHeaderSize, '\0') {
  write = [](git_odb_backend* self, const git_oid* id, const void* content, size_t size,
             git_object_t type) {
    return Of(self).Add(id, {static_cast<const char*>(content), size}, type);
  };
  read = [](void** content, size_t* size, git_object_t* type, git_odb_backend* self,
            const git_oid* id) { return Of(self).Read(id, content, size, type); };
  read_header = [](size_t* size, git_object_t* type, git_odb_backend* self, const git_oid* id) {
    return Of(self).ReadHeader(id, size, type);
  };
  // An object that is stored already is packed again, which Git allows.
  exists = [](git_odb_backend* self, const git_oid* id) {
    return Of(self).Find(id) != nullptr ? 1 : 0;
  };
  free = [](git_odb_backend* self) { delete &Of(self); };
}

Result<NewPack*> NewPack::TakeOver(const git::Repository& repository, git_odb* stored) {
  std::unique_ptr<NewPack> pack(new NewPack(stored));
  // Its tables are cleared for each object, and most objects are small.
  constexpr int kMemoryLevel = 5;
  if (deflateInit2(&pack->zlib_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    return Fail(ErrorKind::kIo, "zlib did not start");
  }
  WEIR_ASSIGN_OR_RETURN(const auto objects, git::Make<git::Odb>(git_odb_new));
  WEIR_RETURN_IF_ERROR(git::Check(git_repository_set_odb(repository.get(), objects.get())));
  WEIR_RETURN_IF_ERROR(git::Check(git_odb_add_backend(objects.get(), pack.get(), 1)));
  return pack.release();
}

const NewPack::Entry* NewPack::Find(const git_oid* id) const {
  const auto found = entries_.find(std::bit_cast<Id>(*id));
  return found == entries_.end() ? nullptr : &found->second;
}

int NewPack::Add(const git_oid* id, std::string_view content, git_object_t type) {
  if (Find(id) != nullptr) return 0;
  const size_t offset = bytes_.size();
  AppendObjectHeader(type, content.size(), bytes_);
  const size_t start = bytes_.size();
  deflateReset(&zlib_);
  bytes_.resize(start + deflateBound(&zlib_, content.size()));
  zlib_.next_in = const_cast<unsigned char*>(Unsigned(content));
  zlib_.avail_in = content.size();
  zlib_.next_out = reinterpret_cast<unsigned char*>(&bytes_[start]);
  zlib_.avail_out = bytes_.size() - start;
  if (deflate(&zlib_, Z_FINISH) != Z_STREAM_END) {
    git_error_set_str(GIT_ERROR_ZLIB, "an object could not be compressed");
    return GIT_ERROR;
  }
  bytes_.resize(start + zlib_.total_out);
  const auto crc =
      static_cast<uint32_t>(crc32_z(0, Unsigned(bytes_) + offset, bytes_.size() - offset));
  entries_[std::bit_cast<Id>(*id)] = {type, content.size(), offset, crc,
                                      std::string(type == GIT_OBJECT_TREE ? content : "")};
  return 0;
}

int NewPack::Read(const git_oid* id, void** content, size_t* size, git_object_t* type) {
  const auto hand_over = [&](git_object_t kind, const void* bytes, size_t count) {
    *content = git_odb_backend_data_alloc(this, count + 1);
    if (*content == nullptr) return GIT_ERROR;
    std::memcpy(*content, bytes, count);
    static_cast<char*>(*content)[count] = '\0';
    *size = count;
    *type = kind;
    return GIT_OK;
  };
  if (const Entry* entry = Find(id); entry != nullptr && entry->type == GIT_OBJECT_TREE) {
    return hand_over(entry->type, entry->tree.data(), entry->size);
  }
  git_odb_object* found = nullptr;
  if (const int code = git_odb_read(&found, stored_, id); code < 0) return code;
  const git::Handle<git_odb_object, git_odb_object_free> owner(found);
  return hand_over(git_odb_object_type(found), git_odb_object_data(found),
                   git_odb_object_size(found));
}

int NewPack::ReadHeader(const git_oid* id, size_t* size, git_object_t* type) const {
  const Entry* entry = Find(id);
  if (entry == nullptr) return git_odb_read_header(size, type, stored_, id);
  *size = entry->size;
  *type = entry->type;
  return 0;
}

std::string NewPack::IndexOfPack(std::string_view checksum) const {
  constexpr uint32_t kFar = uint32_t{1} << 31;
  std::array<uint32_t, 256> by_first_byte{};
  std::string ids, crcs, offsets, far_offsets;
  for (const auto& [id, entry] : entries_) {
    ++by_first_byte[id[0]];
    ids.append(id.begin(), id.end());
    AppendBigEndian(entry.crc, crcs);
    const bool is_far = entry.offset >= kFar;
    AppendBigEndian<uint32_t>(is_far ? kFar | far_offsets.size() / 8 : entry.offset, offsets);
    if (is_far) AppendBigEndian(entry.offset, far_offsets);
  }
  std::string index = "\xfftOc";
  AppendBigEndian(kPackVersion, index);
  for (uint32_t total = 0; const uint32_t count : by_first_byte) {
    AppendBigEndian(total += count, index);
  }
  index.append(ids).append(crcs).append(offsets).append(far_offsets).append(checksum);
  AppendChecksum(index);
  return index;
}

Status NewPack::Save(const std::filesystem::path& folder) {
  std::string header = "PACK";
  AppendBigEndian(kPackVersion, header);
  AppendBigEndian<uint32_t>(entries_.size(), header);
  bytes_.replace(0, kPackHeaderSize, header);
  const std::string checksum = AppendChecksum(bytes_);
  const std::string stem = folder / ("pack-" + ToHex(checksum));
  constexpr int kReadOnly = 0444;
  WEIR_RETURN_IF_ERROR(WriteNewFile(stem + ".pack", bytes_, kReadOnly));
  return WriteNewFile(stem + ".idx", IndexOfPack(checksum), kReadOnly);
}

}  // namespace weir::store
