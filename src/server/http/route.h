// A server is a table of routes.
#pragma once

#include <expected>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/http/message.h"

namespace weir::server {

// Where a handler runs. Each lane has its own threads, so that a full one holds up no other.
enum class Lane {
  kQuick,  // the connection's own thread: only for what takes microseconds and never waits
  kRead,   // reads many files, or parses or compares schemas
  kWrite,  // waits for the store's lock, a push or another server
};

// Called from many threads at once.
using Handler = std::function<Response(const Request&)>;

struct Route {
  std::string method;
  std::string pattern;       // "/subjects/{subject}/versions": a placeholder is one whole segment
  Role role = Role::kAdmin;  // the least that may call it
  Lane lane = Lane::kRead;
  Handler handler;
  // May be null. Tried first, under the rules of kQuick, so that what is cached waits in no lane.
  std::function<std::optional<Response>(const Request&)> shortcut;
};

class Router {
 public:
  // Of two routes that fit a request, the earlier wins.
  explicit Router(std::vector<Route> routes);

  const std::vector<Route>& routes() const { return routes_; }

  // Fills in the request's parameters and query. The refusal is a 400, a 404 or a 405.
  std::expected<const Route*, Response> Match(Request& request) const;

 private:
  std::vector<Route> routes_;
  std::vector<std::vector<std::string>> segments_;  // of each route's pattern
};

}  // namespace weir::server
