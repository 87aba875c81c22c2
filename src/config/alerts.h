// `alerts:` in weir.yaml. Text here may hold `${VAR}`, which is expanded only to send.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir {

struct WebhookChannel {
  std::string url;
  std::string secret;  // signs the body, if not empty
  std::map<std::string, std::string> headers;
};

struct SlackChannel {
  std::string url;
};

struct EmailChannel {
  std::string server;
  bool starttls = true;
  std::string user;
  std::string password;
  std::string from;
  std::vector<std::string> to;
};

struct AlertChannel {
  std::string name;
  std::variant<WebhookChannel, SlackChannel, EmailChannel> target;
  bool takes_warnings = true;
  std::vector<std::string> subjects;  // globs; empty for all
  std::string ca_file;
  int timeout_seconds = 10;
  int attempts = 3;

  // "webhook", "slack" or "email".
  std::string_view type() const;
};

struct AlertSettings {
  std::vector<AlertChannel> channels;
};

// `root` is all of weir.yaml.
Result<AlertSettings> ParseAlertSettings(const Json& root);

}  // namespace weir
