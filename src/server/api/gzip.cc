#include "server/api/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "base/text.h"

namespace weir::server::api {
namespace {

constexpr int kGzipWindow = 16 + MAX_WBITS;
constexpr size_t kInflatedAtOnce = size_t{16} << 10;

Result<std::string> Gunzip(const std::string& bytes) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) return Fail(ErrorKind::kIo, "zlib did not start");
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  std::string plain;
  std::array<char, kInflatedAtOnce> buffer{};
  int code = Z_OK;
  while (code == Z_OK && plain.size() <= kMaxRequestBytes) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    code = inflate(&stream, Z_NO_FLUSH);
    plain.append(buffer.data(), buffer.size() - stream.avail_out);
    // Gzip may be several members in a row.
    if (code == Z_STREAM_END && stream.avail_in > 0) code = inflateReset(&stream);
  }
  if (plain.size() > kMaxRequestBytes) {
    return Fail(ErrorKind::kLimit, "inflated, it is over the limit of {} MiB",
                kMaxRequestBytes >> 20);
  }
  if (code != Z_STREAM_END) return Invalid("its gzip data is damaged or cut short");
  return plain;
}

}  // namespace

Result<std::string> PlainBody(const Request& request) {
  const std::string encoding = ToLower(request.Header("content-encoding"));
  if (encoding == "gzip" || encoding == "x-gzip") return Gunzip(request.body);
  if (encoding.empty() || encoding == "identity") return request.body;
  return Invalid("the only Content-Encoding is gzip");
}

}  // namespace weir::server::api
