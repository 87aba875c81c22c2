// What the server has answered, in Prometheus's text format.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "server/http/route.h"

namespace weir::server {

struct Gauge {
  std::string_view name;
  std::string_view help;
  int64_t value = 0;
};

// Labels are the routes' patterns, so that no client can add a series. Safe from any thread.
class Metrics {
 public:
  // `routes` must outlive it.
  explicit Metrics(std::span<const Route> routes) : routes_(routes), counts_(routes.size() + 1) {}

  // `route` is one of those, or null.
  void Count(const Route* route, int status, std::chrono::nanoseconds took);

  std::string Render(std::span<const Gauge> gauges) const;

 private:
  static constexpr auto kBounds =
      std::to_array({0.0001, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 60.0});  // in seconds

  struct Counts {
    std::array<std::atomic<uint64_t>, 600> by_status;
    std::array<std::atomic<uint64_t>, kBounds.size() + 1> by_duration;
    std::atomic<uint64_t> nanoseconds;
  };

  static std::string Histogram(const Counts& counts, const std::string& labels);

  std::span<const Route> routes_;
  std::vector<Counts> counts_;  // the last is for requests without a route
};

}  // namespace weir::server
