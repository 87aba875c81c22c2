// HTTP/1.1, in the clear or over TLS. What a request means is the Service's business.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/http/route.h"

namespace weir::server {

// With neither a route nor a refusal, it could not be decided without waiting.
struct Admission {
  const Route* route = nullptr;  // may come with a refusal, if one was matched
  std::optional<Response> refusal;
};

// Called from many threads at once.
class Service {
 public:
  virtual ~Service() = default;

  // Decides on a request by its head, so that the body of one that is refused is never kept. It is
  // asked again, on a thread that may wait, if it could not decide.
  virtual Admission Admit(Request& request, bool may_wait) = 0;

  // For each response, before it is sent. `route` is null if none was matched.
  virtual void Record(const Request& request, const Route* route, const Response& response,
                      std::chrono::nanoseconds took) = 0;
};

struct ListenerOptions {
  std::string host;              // an IP address, or "localhost"
  int port = 0;                  // 0 takes a free one
  std::string certificate_file;  // PEM, with its chain; if empty, there is no TLS
  std::string key_file;
  ServerLimits limits;
};

// Whether only this machine can reach `host`. Fails unless it is as ListenerOptions wants it.
Result<bool> IsLoopback(const std::string& host);

class Listener {
 public:
  // From here on connections queue up, and SIGTERM and SIGINT wait for Run.
  static Result<std::unique_ptr<Listener>> Bind(const ListenerOptions& options);
  virtual ~Listener() = default;

  virtual std::string url() const = 0;
  virtual int64_t open_connections() const = 0;
  virtual bool is_stopping() const = 0;

  // Serves until SIGTERM or SIGINT, and then until the requests that have begun are answered.
  // A second signal ends the process.
  virtual void Run(Service& service) = 0;
};

}  // namespace weir::server
