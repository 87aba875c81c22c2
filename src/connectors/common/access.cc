#include "connectors/common/access.h"

#include <algorithm>

#include "base/encodings.h"
#include "config/variables.h"
#include "net/url.h"

namespace weir::connectors {

Result<Access> Access::Of(const Source& source, AccessOptions options) {
  const ConnectorSettings& settings = *source.connector();
  const std::string_view prefix = options.is_untrusted ? kSourceVariablePrefix : "";
  Access access{.source = source.name, .options = std::move(options)};
  for (const SourceKey& key : settings.type->keys) {
    const auto given = settings.values.find(key.name);
    if (given == settings.values.end()) continue;
    WEIR_ASSIGN_OR_RETURN(std::string value, In(key.name, ExpandVariables(given->second, prefix)));
    if (key.kind == SourceKey::Kind::kSecret) access.secrets.push_back(value);
    access.values.emplace(key.name, std::move(value));
  }
  WEIR_ASSIGN_OR_RETURN(access.connection.ca_file, ExpandVariables(settings.ca_file, prefix));
  access.connection.timeout = std::chrono::seconds(settings.timeout_seconds);
  access.connection.attempts = settings.attempts;
  return access;
}

std::string Access::Value(std::string_view key, std::string_view otherwise) const {
  const auto found = values.find(key);
  return found == values.end() ? std::string(otherwise) : found->second;
}

Result<std::string> Access::BaseUrl(std::string_view key, std::string_view otherwise) const {
  WEIR_ASSIGN_OR_RETURN(const net::Url url, In(key, net::ParseUrl(Value(key, otherwise))));
  if (!url.user.empty() || !url.password.empty()) return Invalid("'{}' holds a credential", key);
  return url.Origin() + url.path.substr(0, url.path.find_last_not_of('/') + 1);
}

std::string QuoteServer(std::string_view message, const std::vector<std::string>& secrets) {
  constexpr size_t kLongestQuote = 400;
  for (const std::string& secret : secrets) {
    if (!secret.empty() && (message.contains(secret) || message.contains(EncodePercents(secret)))) {
      return "(its message quotes a credential)";
    }
  }
  std::string line = MendUtf8(message);
  std::ranges::replace_if(line, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, ' ');
  return Abridge(line, kLongestQuote);
}

}  // namespace weir::connectors
