#include "server/metrics.h"

#include <algorithm>

namespace weir::server {
namespace {

constexpr std::string_view kRequests = "weir_http_requests_total";
constexpr std::string_view kDuration = "weir_http_request_duration_seconds";

std::string Heading(std::string_view name, std::string_view type, std::string_view help) {
  return Format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

}  // namespace

void Metrics::Count(const Route* route, int status, std::chrono::nanoseconds took) {
  Counts& counts = route == nullptr ? counts_.back() : counts_[route - routes_.data()];
  const double seconds = std::chrono::duration<double>(took).count();
  ++counts.by_status.at(status);
  ++counts.by_duration[std::ranges::lower_bound(kBounds, seconds) - kBounds.begin()];
  counts.nanoseconds += took.count();
}

std::string Metrics::Histogram(const Counts& counts, const std::string& labels) {
  std::string text;
  uint64_t total = 0;
  for (size_t i = 0; i < counts.by_duration.size(); ++i) {
    total += counts.by_duration[i];
    const std::string bound = i < kBounds.size() ? Format("{:g}", kBounds[i]) : "+Inf";
    text += Format("{}_bucket{{{},le=\"{}\"}} {}\n", kDuration, labels, bound, total);
  }
  if (total == 0) return "";
  return text + Format("{0}_sum{{{1}}} {2}\n{0}_count{{{1}}} {3}\n", kDuration, labels,
                       static_cast<double>(counts.nanoseconds) / 1e9, total);
}

std::string Metrics::Render(std::span<const Gauge> gauges) const {
  std::string requests = Heading(kRequests, "counter", "Requests answered.");
  std::string durations = Heading(kDuration, "histogram", "From a request's head to its answer.");
  for (size_t i = 0; i < counts_.size(); ++i) {
    const bool routed = i < routes_.size();
    const std::string labels = Format(R"(method="{}",route="{}")", routed ? routes_[i].method : "",
                                      routed ? routes_[i].pattern : "none");
    for (size_t status = 0; status < counts_[i].by_status.size(); ++status) {
      const uint64_t count = counts_[i].by_status[status];
      if (count > 0)
        requests += Format("{}{{{},code=\"{}\"}} {}\n", kRequests, labels, status, count);
    }
    durations += Histogram(counts_[i], labels);
  }
  std::string text = requests + durations;
  for (const Gauge& gauge : gauges) {
    text += Heading(gauge.name, "gauge", gauge.help) + Format("{} {}\n", gauge.name, gauge.value);
  }
  return text;
}

}  // namespace weir::server
