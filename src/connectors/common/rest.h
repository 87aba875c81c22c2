// JSON over HTTP, with what every service needs: retries, tokens that expire, and pages.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "connectors/common/access.h"
#include "net/http.h"

namespace weir::connectors {

struct Token {
  std::string value;
  std::optional<std::chrono::seconds> lifetime;
};

// Asked before the first request, shortly before a token expires, and once when one is refused.
using TokenSource = std::function<Result<Token>()>;

struct RestOptions {
  std::string url;                   // the token goes to its origin, and to no other
  TokenSource token;                 // may be null
  std::vector<net::Header> headers;  // of every request
  std::optional<net::AwsSigner> aws;
  // Whether a failure is worth another try for what its body says, besides those that
  // net::HttpClient repeats for their status. May be null.
  std::function<bool(const net::Response&, const Json& body)> is_transient;
  // The kind of a failure that its status does not tell. May be null, or give nothing.
  std::function<std::optional<ErrorKind>(const Json& body)> kind_of;
};

class Rest {
 public:
  static Result<Rest> Open(const Access& access, RestOptions options);

  // The last answer, whatever its status.
  Result<net::Response> Send(net::Request request);

  // The answer's JSON; null if it is empty. A failure's kind tells its status:
  //   kInvalid 400, 422    kNotFound 404    kConflict 409, 412    kUnsupported 403, 405, 501
  //   kIo any other, and no answer at all
  Result<Json> Call(net::Request request);
  Result<Json> Get(std::string url);
  // See net::Request for `repeatable`.
  Result<Json> Post(std::string url, const Json& body, bool repeatable);

  // What Call makes of an answer.
  Result<Json> Read(const net::Response& response) const;
  // A server's words, fit for a log.
  std::string Quote(std::string_view message) const { return QuoteServer(message, secrets_); }
  void AddSecret(std::string secret) { secrets_.push_back(std::move(secret)); }

 private:
  Rest(net::HttpClient http, const Access& access, RestOptions options, std::string origin);
  // Whether the token is another one now.
  Result<bool> Renew();

  net::HttpClient http_;
  net::ConnectionOptions connection_;
  RestOptions options_;
  std::string origin_;
  std::vector<std::string> secrets_;
  std::string token_;
  std::chrono::steady_clock::time_point renew_at_;
};

// Calls `fetch` with "" and then with each token that it returns, until that is empty. An empty
// page is not the end. Fails if a token comes twice.
Status ForEachPage(const std::function<Result<std::string>(const std::string& token)>& fetch);

}  // namespace weir::connectors
