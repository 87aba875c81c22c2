// URLs, read by the parser that makes the connection. Errors never quote one: it may be a secret.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace weir::net {

struct Url {
  std::string scheme;  // in lower case, as is the host
  std::string host;    // an IPv6 address keeps its brackets
  int port = 0;        // the scheme's own, if none is given
  std::string path;    // still encoded, as is the query
  std::string query;
  std::string user;  // decoded, as is the password
  std::string password;

  // "https://example.com:443". Two URLs are of one origin exactly if this is equal.
  std::string Origin() const;
  // Without the user and the password.
  std::string ToText() const;
};

// Fails unless the scheme is one of `schemes`.
Result<Url> ParseUrl(std::string_view text,
                     std::initializer_list<std::string_view> schemes = {"https", "http"});

// Where a link or a Location header in an answer from `base` leads. It has no user or password.
Result<Url> ResolveUrl(const Url& base, std::string_view reference);

// `base` with further segments of its path. Each is encoded, so that none can leave its place.
std::string WithPath(std::string_view base, std::initializer_list<std::string_view> segments);

// `url` with further parameters, encoded.
using Parameter = std::pair<std::string_view, std::string_view>;
std::string WithQuery(std::string_view url, std::initializer_list<Parameter> parameters);

// "a=1&b=x%20y", which is also the body of a form.
std::string EncodeParameters(std::span<const Parameter> parameters);

}  // namespace weir::net
