// What every request passes: the doorkeeper on its way in, the metrics and the log on its way out.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "server/access/doorkeeper.h"
#include "server/metrics.h"

namespace weir::server {

// Takes a line, from any thread.
using Log = std::function<void(std::string_view)>;

class Front : public Service {
 public:
  struct Parts {
    Doorkeeper& doorkeeper;
    std::function<std::vector<Gauge>()> gauges;
    Log log;
    bool log_requests = false;  // else only those that the server itself failed
  };

  // Serves /metrics too.
  Front(std::vector<Route> routes, Parts parts);

  Admission Admit(Request& request, bool may_wait) override;
  void Record(const Request& request, const Route* route, const Response& response,
              std::chrono::nanoseconds took) override;

 private:
  std::vector<Route> WithMetrics(std::vector<Route> routes);

  Parts parts_;
  Router router_;
  Metrics metrics_;
};

}  // namespace weir::server
