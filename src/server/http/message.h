// Requests and responses as handlers see them: plain values, with no socket behind them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "config/server.h"

namespace weir::server {

struct NamedValue {
  std::string name;
  std::string value;
};

// Fit to be a commit's author. On a server without authentication it is a nameless admin.
struct Caller {
  std::string id;  // unlike the name, not the caller's to choose: "token:ci", "oidc:<sub>"
  std::string name;
  std::string email;  // may be empty
  Role role = Role::kAnyone;
};

struct Request {
  std::string method;               // a HEAD arrives as a GET
  std::string target;               // path and query, as sent
  std::vector<NamedValue> headers;  // names in lower case
  std::string body;
  std::string peer;  // the client's address

  // Decoded, and valid UTF-8 without NUL.
  std::vector<NamedValue> parameters;  // the route's {placeholders}
  std::vector<NamedValue> query;
  Caller caller;

  // The first of that name; empty if there is none.
  std::string_view Header(std::string_view lower_case_name) const;
  std::string_view Parameter(std::string_view name) const;
  std::optional<std::string_view> Query(std::string_view name) const;
  // Whether it is "true", in any letter case.
  bool QueryIsTrue(std::string_view name) const;
};

struct Response {
  int status = 200;
  std::string body;
  std::string_view content_type = "application/json";  // a literal
  std::vector<NamedValue> headers;
};

Response JsonResponse(const Json& body, int status = 200);

// {"error_code": status, "message": ...}, which is also how Confluent's protocol refuses.
Response ErrorResponse(int status, std::string_view message);
// With the status that suits the error's kind.
Response ErrorResponse(const Error& error);

}  // namespace weir::server
