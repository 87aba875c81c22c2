#include "net/url.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/encodings.h"
#include "base/text.h"
#include "net/libcurl.h"

namespace weir::net {
namespace {

// Each of `steps` is read relative to those before it.
Result<Url> Parse(std::initializer_list<std::string_view> steps,
                  std::initializer_list<std::string_view> schemes) {
  WEIR_ASSIGN_OR_RETURN(const Libcurl* curl, LoadLibcurl());
  const std::unique_ptr<CURLU, decltype(curl->url_cleanup)> parsed(curl->url(), curl->url_cleanup);
  const auto wrong_scheme = [&] {
    const std::vector<std::string> names(schemes.begin(), schemes.end());
    return Invalid("the URL must start with {}://", Join(names, ":// or "));
  };
  for (const std::string_view step : steps) {
    const CURLUcode code = step.contains('\0') ? CURLUE_MALFORMED_INPUT
                                               : curl->url_set(parsed.get(), CURLUPART_URL,
                                                               std::string(step).c_str(), 0);
    if (code == CURLUE_BAD_SCHEME || code == CURLUE_UNSUPPORTED_SCHEME) return wrong_scheme();
    if (code != CURLUE_OK) return Invalid("the URL is not valid: {}", curl->url_strerror(code));
  }
  const auto part = [&](CURLUPart which, unsigned flags = 0) {
    char* found = nullptr;
    curl->url_get(parsed.get(), which, &found, flags);
    std::string text = found == nullptr ? "" : found;
    curl->free(found);
    return text;
  };
  if (!std::ranges::contains(schemes, ToLower(part(CURLUPART_SCHEME)))) return wrong_scheme();
  return Url{.scheme = ToLower(part(CURLUPART_SCHEME)),
             .host = ToLower(part(CURLUPART_HOST)),
             .port = std::stoi("0" + part(CURLUPART_PORT, CURLU_DEFAULT_PORT)),
             .path = part(CURLUPART_PATH),
             .query = part(CURLUPART_QUERY),
             .user = part(CURLUPART_USER, CURLU_URLDECODE),
             .password = part(CURLUPART_PASSWORD, CURLU_URLDECODE)};
}

}  // namespace

std::string Url::Origin() const { return Format("{}://{}:{}", scheme, host, port); }

std::string Url::ToText() const { return Origin() + path + (query.empty() ? "" : "?") + query; }

Result<Url> ParseUrl(std::string_view text, std::initializer_list<std::string_view> schemes) {
  return Parse({text}, schemes);
}

Result<Url> ResolveUrl(const Url& base, std::string_view reference) {
  WEIR_ASSIGN_OR_RETURN(Url url, Parse({base.ToText(), reference}, {"https", "http"}));
  url.user.clear();
  url.password.clear();
  return url;
}

std::string WithPath(std::string_view base, std::initializer_list<std::string_view> segments) {
  const size_t end = std::min(base.size(), base.find_first_of("?#"));
  std::string url(base.substr(0, end));
  url.erase(url.find_last_not_of('/') + 1);
  for (const std::string_view segment : segments) {
    // Parsers take %2E for a dot too, so these are encoded twice: such a name is not found.
    if (segment == "." || segment == "..") {
      url += segment == "." ? "/%252E" : "/%252E%252E";
    } else {
      url += "/" + EncodePercents(segment);
    }
  }
  return url.append(base.substr(end));
}

std::string WithQuery(std::string_view url, std::initializer_list<Parameter> parameters) {
  url = url.substr(0, url.find('#'));
  if (parameters.size() == 0) return std::string(url);
  return Format("{}{}{}", url, url.contains('?') ? '&' : '?', EncodeParameters(parameters));
}

std::string EncodeParameters(std::span<const Parameter> parameters) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : parameters) {
    pairs.push_back(EncodePercents(name) + "=" + EncodePercents(value));
  }
  return Join(pairs, "&");
}

}  // namespace weir::net
