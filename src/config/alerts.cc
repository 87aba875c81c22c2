#include "config/alerts.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "config/section.h"
#include "config/variables.h"

namespace weir {
namespace {

using Target = decltype(AlertChannel::target);

Result<std::string> Required(const Section& section, std::string_view key) {
  WEIR_RETURN_IF_ERROR(section.RequiredText(key));
  return TextWithVariables(section, key);
}

// What can be told of a URL before its variables are known. Errors do not quote it.
Result<std::string> ReadUrl(const Section& section, std::string_view key, std::string_view scheme) {
  WEIR_ASSIGN_OR_RETURN(std::string url, Required(section, key));
  if (url.starts_with("${")) return url;
  const std::string lower = ToLower(url);
  if (!lower.starts_with(Format("{}://", scheme)) && !lower.starts_with(Format("{}s://", scheme))) {
    return InvalidAt(section.tree()[key], "'{0}' must start with {1}s:// or {1}://", key, scheme);
  }
  std::string_view authority = std::string_view(url).substr(url.find("//") + 2);
  authority = authority.substr(0, authority.find_first_of("/?#"));
  if (const size_t at = authority.rfind('@'); at != url.npos && !authority.contains("}@")) {
    return InvalidAt(section.tree()[key], "'{}' holds a credential; write ${{NAME}} in its place",
                     key);
  }
  return url;
}

Result<Target> ReadWebhook(const Section& section) {
  WebhookChannel webhook;
  WEIR_ASSIGN_OR_RETURN(webhook.url, ReadUrl(section, "url", "http"));
  WEIR_ASSIGN_OR_RETURN(webhook.secret, SecretVariable(section, "secret"));
  const Json& headers = section.tree()["headers"];
  if (section.Has("headers") && !headers.is_object()) {
    return InvalidAt(headers, "'headers' must be pairs of 'Name: value'");
  }
  for (const auto& [name, value] : headers.members()) {
    if (value.text().empty()) return InvalidAt(value, "the header {} needs text", name);
    const Result<std::vector<std::string>> variables = VariablesIn(value.text());
    if (!variables) return InvalidAt(value, "{}", variables.error().message);
    if (CarriesSecret(name) && variables->empty()) {
      return InvalidAt(value, "the header {} holds a secret; write ${{NAME}} in its place", name);
    }
    webhook.headers[name] = value.text();
  }
  return webhook;
}

Result<Target> ReadSlack(const Section& section) {
  WEIR_RETURN_IF_ERROR(section.RequiredText("url"));
  WEIR_ASSIGN_OR_RETURN(std::string url, SecretVariable(section, "url"));
  return SlackChannel{std::move(url)};
}

Result<Target> ReadEmail(const Section& section) {
  EmailChannel email;
  WEIR_ASSIGN_OR_RETURN(email.server, ReadUrl(section, "server", "smtp"));
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> starttls, section.Flag("starttls"));
  email.starttls = starttls.value_or(true);
  WEIR_ASSIGN_OR_RETURN(email.user, TextWithVariables(section, "user"));
  WEIR_ASSIGN_OR_RETURN(email.password, SecretVariable(section, "password"));
  if (email.user.empty() != email.password.empty()) {
    return InvalidAt(section.tree(), "'user' and 'password' go together");
  }
  if (!email.user.empty() && !email.starttls && ToLower(email.server).starts_with("smtp:")) {
    return InvalidAt(section.tree()["starttls"], "a password is never sent without TLS");
  }
  WEIR_ASSIGN_OR_RETURN(email.from, Required(section, "from"));
  WEIR_ASSIGN_OR_RETURN(email.to, section.Texts("to"));
  if (email.to.empty()) return InvalidAt(section.tree(), "'to' is missing");
  for (const std::string& address : email.to) {
    const Result<std::vector<std::string>> variables = VariablesIn(address);
    if (!variables) return InvalidAt(section.tree()["to"], "{}", variables.error().message);
  }
  return email;
}

// In the order of AlertChannel::target.
constexpr std::array<std::string_view, 3> kTypes = {"webhook", "slack", "email"};

struct ChannelType {
  std::array<std::string_view, 6> keys;
  Result<Target> (*read)(const Section&);
};

constexpr auto kChannelTypes = std::to_array<ChannelType>({
    {{"url", "secret", "headers"}, ReadWebhook},
    {{"url"}, ReadSlack},
    {{"server", "starttls", "user", "password", "from", "to"}, ReadEmail},
});

Result<Target> ReadTarget(const Section& section) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<size_t> type, section.Choice("type", kTypes));
  if (!type) return InvalidAt(section.tree(), "'type' is missing: webhook, slack or email");
  for (const ChannelType& other : kChannelTypes) {
    for (const std::string_view key : other.keys) {
      if (!section.Has(key) || std::ranges::contains(kChannelTypes[*type].keys, key)) continue;
      return InvalidAt(section.tree()[key], "a channel of type {} takes no '{}'", kTypes[*type],
                       key);
    }
  }
  return kChannelTypes[*type].read(section);
}

Result<int> CountUpTo(const Section& section, std::string_view key, int fallback, int most) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> count, section.Count(key, 1));
  if (count > most) return InvalidAt(section.tree()[key], "'{}' is at most {}", key, most);
  return static_cast<int>(count.value_or(fallback));
}

Result<AlertChannel> ReadChannel(const Json& entry) {
  constexpr std::array<std::string_view, 2> kSeverities = {"warning", "error"};
  WEIR_ASSIGN_OR_RETURN(
      const Section section,
      Section::Of(entry, {"name", "type", "minSeverity", "subjects", "caFile", "timeoutSeconds",
                          "attempts", "url", "secret", "headers", "server", "starttls", "user",
                          "password", "from", "to"}));
  AlertChannel channel;
  WEIR_ASSIGN_OR_RETURN(channel.name, section.RequiredText("name"));
  WEIR_ASSIGN_OR_RETURN(channel.target, ReadTarget(section));
  WEIR_ASSIGN_OR_RETURN(const auto least, section.Choice("minSeverity", kSeverities));
  channel.takes_warnings = least.value_or(0) == 0;
  WEIR_ASSIGN_OR_RETURN(channel.subjects, section.Texts("subjects"));
  WEIR_ASSIGN_OR_RETURN(channel.ca_file, TextWithVariables(section, "caFile"));
  WEIR_ASSIGN_OR_RETURN(channel.timeout_seconds,
                        CountUpTo(section, "timeoutSeconds", channel.timeout_seconds, 600));
  WEIR_ASSIGN_OR_RETURN(channel.attempts, CountUpTo(section, "attempts", channel.attempts, 10));
  return channel;
}

}  // namespace

std::string_view AlertChannel::type() const { return kTypes[target.index()]; }

Result<AlertSettings> ParseAlertSettings(const Json& root) {
  const Json& list = root["alerts"];
  if (!list.is_null() && !list.is_array()) {
    return InvalidAt(list, "'alerts' must be a list of channels, each starting '- name:'");
  }
  AlertSettings settings;
  std::set<std::string> names;
  for (const Json& entry : list.items()) {
    WEIR_ASSIGN_OR_RETURN(AlertChannel channel, ReadChannel(entry));
    if (!names.insert(channel.name).second) {
      return InvalidAt(entry, "there are two channels named '{}'", channel.name);
    }
    settings.channels.push_back(std::move(channel));
  }
  return settings;
}

}  // namespace weir
