// The one HTTP client. It speaks http and https alone. No error holds a header, a body, or more of
// a URL than its origin.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/result.h"
#include "net/connection.h"
#include "net/url.h"

namespace weir::net {

struct Header {
  std::string name;
  std::string value;
};

Header BasicAuthorization(std::string_view user, std::string_view password);
Header BearerAuthorization(std::string_view token);
Status CheckHeader(const Header& header);

// No redirect leads from https to http, or takes a body to another origin. One that is not followed
// is the answer.
enum class Redirects { kNone, kSameOrigin, kAnyOrigin };

// For AWS's Signature Version 4. A session token goes among the credentials.
struct AwsSigner {
  std::string region;
  std::string service;
  std::string key_id;
  std::string secret;
};

struct HttpOptions {
  ConnectionOptions connection;
  // Added to each request whose origin is that of `credentials_url`, and to no other.
  std::vector<Header> credentials;
  std::string credentials_url;
  std::optional<AwsSigner> aws;  // signs each try afresh; use it with Redirects::kNone
  Redirects redirects = Redirects::kSameOrigin;
  size_t max_response_bytes = kMaxSchemaBytes;  // after decompression
};

struct Request {
  std::string method = "GET";
  std::string url;              // a user and password in it become Basic authorization
  std::vector<Header> headers;  // only Accept follows a redirect to another origin
  std::string body;
  // For a POST or a PATCH: whether it does no harm to arrive twice. If not, it is tried again only
  // when it never arrived, or was turned away with 429 or 503.
  bool repeatable = false;
};

struct Response {
  int status = 0;
  std::vector<Header> headers;
  std::string body;

  bool ok() const { return status >= 200 && status < 300; }
  // The first of that name, in any letter case; empty if there is none.
  std::string_view header(std::string_view name) const;
};

class Transfer;

// Keeps its connections open. Used by one thread at a time.
class HttpClient {
 public:
  static Result<HttpClient> Make(HttpOptions options = {});

  HttpClient(HttpClient&&) noexcept;
  HttpClient& operator=(HttpClient&&) noexcept;
  ~HttpClient();

  // The last answer, whatever its status. An error means that there was none, or one too large.
  Result<Response> Send(const Request& request);

 private:
  struct Hop;

  HttpClient(HttpOptions options, std::string origin, std::unique_ptr<Transfer> transfer);

  Result<Response> SendWithRetries(const Hop& hop);
  void Prepare(const Hop& hop);
  // Turns `hop` into the request that `response` asks for, if that is allowed.
  bool Follow(const Response& response, Hop& hop) const;
  Error Blame(const Hop& hop, ErrorKind kind, std::string message) const;

  HttpOptions options_;
  std::string credentials_origin_;
  std::unique_ptr<Transfer> transfer_;
};

}  // namespace weir::net
