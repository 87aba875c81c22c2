#include "server/http/wire.h"

#include <array>
#include <ctime>
#include <string_view>
#include <utility>

namespace weir::server {
namespace {

constexpr auto kReasons = std::to_array<std::pair<int, std::string_view>>({
    {200, "OK"},
    {201, "Created"},
    {202, "Accepted"},
    {204, "No Content"},
    {304, "Not Modified"},
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {409, "Conflict"},
    {413, "Content Too Large"},
    {422, "Unprocessable Content"},
    {429, "Too Many Requests"},
    {431, "Request Header Fields Too Large"},
    {500, "Internal Server Error"},
    {502, "Bad Gateway"},
    {503, "Service Unavailable"},
});

// A status line may do without.
std::string_view Reason(int status) {
  for (const auto& [code, reason] : kReasons) {
    if (code == status) return reason;
  }
  return "";
}

std::string_view Date() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::array<char, 32> text{};
  if (const std::time_t now = std::time(nullptr); now != formatted_at) {
    std::tm parts{};
    std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &parts));
    formatted_at = now;
  }
  return text.data();
}

}  // namespace

void AppendHead(const Response& response, bool keep_alive, std::string& out) {
  out.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
  out.append(Reason(response.status)).append("\r\nDate: ").append(Date());
  if (response.status != 204 && response.status != 304) {
    out.append("\r\nContent-Type: ").append(response.content_type);
    out.append("\r\nContent-Length: ").append(std::to_string(response.body.size()));
  }
  out.append("\r\nX-Content-Type-Options: nosniff\r\nConnection: ");
  out.append(keep_alive ? "keep-alive" : "close");
  for (const NamedValue& header : response.headers) {
    out.append("\r\n").append(header.name).append(": ");
    for (const char c : header.value) out += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  out.append("\r\n\r\n");
}

}  // namespace weir::server
