// Requests to one registry, with its credentials.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "config/registry.h"
#include "net/http.h"

namespace weir::connectors::registry {

// The registry's URL with its variables expanded. Errors do not quote it.
Result<net::Url> ExpandUrl(const RegistrySettings& settings, std::string_view variable_prefix);

class Connection {
 public:
  // Expands the settings' variables, and connects nowhere yet.
  static Result<Connection> Open(const RegistrySettings& settings,
                                 std::string_view variable_prefix = "");

  // Without the user and the password.
  const std::string& url() const { return url_; }

  // The answer's JSON. A failure's kind tells the status, and its message holds no credential:
  //   kNotFound 404    kConflict 409, 422    kUnsupported 401, 403, 405, 501    kIo any other
  Result<Json> Call(std::string_view method, const std::string& url, const Json& body = {});

 private:
  Connection(net::HttpClient http, std::string url, std::vector<std::string> secrets)
      : http_(std::move(http)), url_(std::move(url)), secrets_(std::move(secrets)) {}

  Error Explain(const net::Response& response) const;

  net::HttpClient http_;
  std::string url_;
  std::vector<std::string> secrets_;
};

}  // namespace weir::connectors::registry
