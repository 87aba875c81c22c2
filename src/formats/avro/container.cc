#include "formats/avro/container.h"

#include <cstdint>
#include <string>

#include "base/limits.h"
#include "base/text.h"

namespace weir::avro {
namespace {

class Header {
 public:
  explicit Header(std::string_view file) : size_(file.size()), rest_(file) {
    rest_.remove_prefix(kContainerMagic.size());
  }

  Result<int64_t> Long() {
    uint64_t zigzag = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      zigzag |= static_cast<uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
    }
    return Damaged();
  }

  Result<std::string_view> Bytes() {
    WEIR_ASSIGN_OR_RETURN(const int64_t size, Long());
    if (size < 0 || static_cast<uint64_t>(size) > rest_.size()) return Damaged();
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    if (size_ - rest_.size() <= kMaxSchemaBytes) return bytes;
    return Fail(ErrorKind::kLimit, "the container's header is larger than the limit of {} MiB",
                kMaxSchemaBytes >> 20);
  }

 private:
  std::unexpected<Error> Damaged() const {
    return Invalid("byte {}: the container's header is cut short or damaged", size_ - rest_.size());
  }

  size_t size_;
  std::string_view rest_;
};

}  // namespace

// The header is a map in blocks. A block's count is negative if its size in bytes follows.
Result<std::string_view> ContainerSchema(std::string_view file) {
  Header header(file);
  while (true) {
    WEIR_ASSIGN_OR_RETURN(int64_t count, header.Long());
    if (count == 0) return Invalid("the container's header has no avro.schema");
    if (count < 0) WEIR_RETURN_IF_ERROR(header.Long());
    for (; count != 0; count += count < 0 ? 1 : -1) {
      WEIR_ASSIGN_OR_RETURN(const std::string_view key, header.Bytes());
      WEIR_ASSIGN_OR_RETURN(const std::string_view value, header.Bytes());
      if (key == "avro.schema") return value;
    }
  }
}

std::unexpected<Error> RefuseSingleObject(std::string_view message) {
  const std::string_view little_endian = message.substr(kSingleObjectMagic.size(), 8);
  return Fail(ErrorKind::kUnsupported,
              "it is an Avro single-object message, which holds no schema, only the fingerprint "
              "of one (0x{}); give Weir the schema that it was written with",
              ToHex(std::string(little_endian.rbegin(), little_endian.rend())));
}

}  // namespace weir::avro
