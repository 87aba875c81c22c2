#include "hub/send_alerts.h"

#include <algorithm>

#include "base/text.h"
#include "hub/saved_report.h"
#include "hub/settings.h"
#include "io/file.h"
#include "jobs/alert.h"

namespace weir::hub {
namespace {

Result<Config> LoadConfig(const AlertRequest& request) {
  if (request.config.empty()) return LoadSettings(request.store);
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(request.config));
  return In(request.config.string(), ParseConfig(bytes));
}

Result<std::vector<AlertChannel>> ChooseChannels(const AlertRequest& request) {
  WEIR_ASSIGN_OR_RETURN(Config config, LoadConfig(request));
  std::vector<AlertChannel>& channels = config.alerts.channels;
  if (channels.empty()) {
    return Fail(ErrorKind::kNotFound, "there is nowhere to send: add 'alerts' to {}", kConfigFile);
  }
  std::vector<std::string_view> names;
  names.reserve(channels.size());
  for (const AlertChannel& channel : channels) names.push_back(channel.name);
  for (const std::string& name : request.channels) {
    if (std::ranges::contains(names, name)) continue;
    return Fail(ErrorKind::kNotFound, "there is no channel '{}'{}", name, DidYouMean(name, names));
  }
  std::erase_if(channels, [&](const AlertChannel& channel) {
    return !request.channels.empty() && !std::ranges::contains(request.channels, channel.name);
  });
  return std::move(channels);
}

std::string TitleOf(const policy::Ruling& ruling) {
  constexpr size_t kShortId = 10;
  if (ruling.head.empty()) return "Check";
  return "Check of " + (ruling.head == "staged" ? "staged files" : ruling.head.substr(0, kShortId));
}

}  // namespace

Result<std::vector<Delivery>> SendAlerts(const AlertRequest& request) {
  WEIR_ASSIGN_OR_RETURN(policy::Ruling ruling, LoadReport(request.report));
  WEIR_ASSIGN_OR_RETURN(const std::vector<AlertChannel> channels, ChooseChannels(request));
  const std::string& link = request.link;
  if (!link.empty() && !link.starts_with("https://") && !link.starts_with("http://")) {
    return Invalid("the link must start with https:// or http://");
  }
  const jobs::Alert alert{.kind = "check",
                          .title = TitleOf(ruling),
                          .link = link,
                          .findings = std::move(ruling.objections)};
  std::vector<Delivery> deliveries;
  for (const AlertChannel& channel : channels) {
    Delivery& delivery = deliveries.emplace_back(channel.name, std::string(channel.type()),
                                                 jobs::ForChannel(alert, channel).findings.size());
    if (request.dry_run) continue;
    const Result<size_t> sent = jobs::SendAlert(alert, channel);
    if (!sent) delivery.failure = sent.error();
  }
  return deliveries;
}

}  // namespace weir::hub
