#include "server/access/origin.h"

#include <algorithm>

#include "base/glob.h"
#include "base/text.h"
#include "net/loopback.h"

namespace weir::server {
namespace {

std::string_view WithoutPort(std::string_view authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

// The scheme is left out: a proxy in front may end TLS.
bool IsOriginOf(std::string_view origin, std::string_view host) {
  const size_t scheme_end = origin.find("://");
  return scheme_end != std::string_view::npos &&
         EqualsIgnoringCase(origin.substr(scheme_end + 3), host);
}

}  // namespace

std::optional<Response> RefuseOtherOrigin(const Request& request) {
  const std::string_view site = request.Header("sec-fetch-site");
  const std::string_view origin = request.Header("origin");
  if ((site.empty() || site == "same-origin" || site == "none") &&
      (origin.empty() || IsOriginOf(origin, request.Header("host")))) {
    return std::nullopt;
  }
  return ErrorResponse(403, "a web page from another origin may not use this server");
}

std::optional<Response> RefuseOtherHost(const Request& request,
                                        std::span<const std::string> host_names) {
  const std::string_view host = WithoutPort(request.Header("host"));
  const auto names_it = [&](const std::string& name) { return MatchesGlob(name, ToLower(host)); };
  if (host.empty() || net::IsLoopbackHost(host) || std::ranges::any_of(host_names, names_it)) {
    return std::nullopt;
  }
  return ErrorResponse(403, "the Host header is not among server.hostNames in weir.yaml");
}

}  // namespace weir::server
