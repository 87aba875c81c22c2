#include "hub/service/alerter.h"

#include "hub/service/released.h"

namespace weir::hub {
namespace {

constexpr size_t kMaxQueued = 100;
constexpr std::chrono::minutes kQuietTime{10};

size_t HashOf(const jobs::Alert& alert) {
  std::string text = alert.title;
  for (const policy::Objection& each : alert.findings)
    text += each.rule + each.field + each.message;
  return std::hash<std::string>()(text);
}

}  // namespace

Alerter::Alerter(Registry& registry, std::function<void(const std::string&)> warn)
    : registry_(registry),
      warn_(std::move(warn)),
      worker_([this](const std::stop_token& stop) { Work(stop); }) {}

void Alerter::Refused(const std::string& what, const std::string& caller,
                      std::vector<policy::Objection> findings) {
  jobs::Alert alert{.kind = "refusal",
                    .title = Format("Refused {}{}", what, caller.empty() ? "" : " from " + caller),
                    .findings = std::move(findings)};
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(quiet_until_, [&](const auto& entry) { return entry.second <= now; });
  if (queue_.size() >= kMaxQueued) {
    warn_("an alert was dropped, since too many wait to be sent");
  } else if (quiet_until_.emplace(HashOf(alert), now + kQuietTime).second) {
    queue_.push_back(std::move(alert));
    queued_.notify_one();
  }
}

void Alerter::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queued_.wait(lock, stop, [&] { return !queue_.empty(); })) {
    const jobs::Alert alert = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    const Status sent = Deliver(alert);
    if (!sent) warn_("an alert was not sent: " + sent.error().message);
    lock.lock();
    // A channel that is down must not hold up the shutdown once for each alert.
    if (!sent && stop.stop_requested()) return;
  }
}

Status Alerter::Deliver(const jobs::Alert& alert) {
  WEIR_ASSIGN_OR_RETURN(const Config config, registry_.Current().and_then(ReleasedConfig));
  Status status;
  for (const AlertChannel& channel : config.alerts.channels) {
    const Result<size_t> sent = jobs::SendAlert(alert, channel);
    if (!sent) status = std::unexpected(sent.error().In(channel.name));
  }
  return status;
}

}  // namespace weir::hub
