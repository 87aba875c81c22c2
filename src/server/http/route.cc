#include "server/http/route.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace weir::server {
namespace {

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(8);
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

// Clients join a base URL that ends in a slash to a path that starts with one.
std::vector<std::string_view> Segments(std::string_view path) {
  return Split(path.substr(std::min(path.find_first_not_of('/'), path.size())), '/');
}

std::optional<std::string> Decode(std::string_view text, char plus) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += text[i] == '+' ? plus : text[i];
      continue;
    }
    const std::optional<std::string> byte = FromHex(text.substr(i + 1, 2));
    if (!byte || byte->size() != 1) return std::nullopt;
    decoded += *byte;
    i += 2;
  }
  if (decoded.contains('\0') || !IsUtf8(decoded)) return std::nullopt;
  return decoded;
}

bool IsPlaceholder(std::string_view segment) { return segment.starts_with('{'); }

bool Fits(const std::vector<std::string>& pattern, const std::vector<std::string_view>& path) {
  return std::ranges::equal(pattern, path, [](std::string_view wanted, std::string_view given) {
    return IsPlaceholder(wanted) ? !given.empty() : wanted == given;
  });
}

bool ReadParameters(const std::vector<std::string>& pattern,
                    const std::vector<std::string_view>& path, Request& request) {
  request.parameters.clear();
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (!IsPlaceholder(pattern[i])) continue;
    std::optional<std::string> value = Decode(path[i], '+');
    if (!value) return false;
    request.parameters.push_back({pattern[i].substr(1, pattern[i].size() - 2), *std::move(value)});
  }
  return true;
}

bool ReadQuery(std::string_view query, Request& request) {
  request.query.clear();
  if (query.empty()) return true;
  for (const std::string_view pair : Split(query, '&')) {
    if (pair.empty()) continue;
    const size_t equals = std::min(pair.find('='), pair.size());
    std::optional<std::string> name = Decode(pair.substr(0, equals), ' ');
    std::optional<std::string> value = Decode(pair.substr(std::min(equals + 1, pair.size())), ' ');
    if (!name || !value) return false;
    request.query.push_back({*std::move(name), *std::move(value)});
  }
  return true;
}

Response NoRoute(const std::set<std::string>& other_methods) {
  if (other_methods.empty()) return ErrorResponse(404, "no such route");
  const std::string allowed = Join(std::vector(other_methods.begin(), other_methods.end()), ", ");
  Response response = ErrorResponse(405, Format("this route takes only {}", allowed));
  response.headers.push_back({"Allow", allowed});
  return response;
}

}  // namespace

Router::Router(std::vector<Route> routes) : routes_(std::move(routes)) {
  for (const Route& route : routes_) {
    const std::vector<std::string_view> segments = Segments(route.pattern);
    segments_.emplace_back(segments.begin(), segments.end());
  }
}

std::expected<const Route*, Response> Router::Match(Request& request) const {
  const std::string_view target = request.target;
  const size_t mark = std::min(target.find('?'), target.size());
  const std::vector<std::string_view> path = Segments(target.substr(0, mark));
  std::set<std::string> other_methods;
  for (size_t i = 0; i < routes_.size(); ++i) {
    if (!Fits(segments_[i], path)) continue;
    if (routes_[i].method != request.method) {
      other_methods.insert(routes_[i].method);
      continue;
    }
    if (!ReadParameters(segments_[i], path, request) ||
        !ReadQuery(target.substr(std::min(mark + 1, target.size())), request)) {
      return std::unexpected(ErrorResponse(400, "the URL is not percent-encoded UTF-8 text"));
    }
    return &routes_[i];
  }
  return std::unexpected(NoRoute(other_methods));
}

}  // namespace weir::server
