#include "data/validate/scratch_file.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace weir::data {
namespace {

std::string Folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

std::unexpected<Error> LastError() {
  const std::string cause = std::generic_category().message(errno);
  return Fail(ErrorKind::kIo, "could not keep keys in {}: {}; set TMPDIR to a folder with room",
              Folder(), cause);
}

}  // namespace

ScratchFile::~ScratchFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

Status ScratchFile::Write(int64_t position, std::span<const std::byte> bytes) {
  if (const std::lock_guard lock(opening_); descriptor_ < 0) {
    std::string name = Folder() + "/weir-XXXXXX";
    descriptor_ = mkstemp(name.data());
    if (descriptor_ < 0 || unlink(name.c_str()) != 0) return LastError();
  }
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), position);
    if (written < 0) return LastError();
    bytes = bytes.subspan(written);
    position += written;
  }
  return {};
}

Status ScratchFile::Read(int64_t position, std::span<std::byte> bytes) const {
  while (descriptor_ >= 0 && !bytes.empty()) {
    const ssize_t read = pread(descriptor_, bytes.data(), bytes.size(), position);
    if (read < 0) return LastError();
    if (read == 0) break;
    bytes = bytes.subspan(read);
    position += read;
  }
  std::ranges::fill(bytes, std::byte{0});
  return {};
}

}  // namespace weir::data
