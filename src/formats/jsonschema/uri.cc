#include "formats/jsonschema/uri.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "base/text.h"

namespace weir::jsonschema {
namespace {

constexpr std::string_view kDefinitions = "#/$defs/";
constexpr size_t kNowhere = std::string_view::npos;

// Where the path starts: after "https://host", or "urn:".
size_t PathStart(std::string_view uri) {
  const size_t scheme = HasScheme(uri) ? uri.find(':') + 1 : 0;
  if (!uri.substr(scheme).starts_with("//")) return scheme;
  return std::min(uri.find('/', scheme + 2), uri.size());
}

std::string WithoutDots(std::string_view uri) {
  const std::string_view path = uri.substr(PathStart(uri));
  const bool is_rooted = path.starts_with('/');
  std::vector<std::string> kept;
  for (const auto part : std::views::split(path.substr(is_rooted ? 1 : 0), '/')) {
    const std::string_view segment(part);
    if (segment == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (segment != "." && (segment != ".." || !is_rooted)) {
      kept.emplace_back(segment);
    }
  }
  return std::string(uri.substr(0, PathStart(uri))) + (is_rooted ? "/" : "") + Join(kept, "/");
}

}  // namespace

UriParts SplitFragment(std::string_view uri) {
  const size_t hash = uri.find('#');
  return {uri.substr(0, hash), hash == kNowhere ? "" : uri.substr(hash + 1)};
}

bool HasScheme(std::string_view uri) {
  const size_t end = uri.find_first_of(":/?#");
  return end != kNowhere && end > 0 && uri[end] == ':';
}

std::string ResolveUri(std::string_view base, std::string_view reference) {
  if (reference.empty()) return std::string(base);
  if (HasScheme(reference)) return WithoutDots(reference);
  base = base.substr(0, base.find('?'));
  const size_t path = PathStart(base);
  std::string head;
  if (reference.starts_with("//")) {
    head = HasScheme(base) ? base.substr(0, base.find(':') + 1) : "";
  } else if (reference.starts_with('/')) {
    head = base.substr(0, path);
  } else if (path == base.size() && base.contains("//")) {
    head = std::string(base) + '/';
  } else {
    head = base.substr(0, std::max(path, base.rfind('/') + 1));
  }
  return WithoutDots(head.append(reference));
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool may_escape = text[i] == '%' && i + 2 < text.size();
    const auto byte = may_escape ? FromHex(text.substr(i + 1, 2)) : std::nullopt;
    decoded += byte ? byte->front() : text[i];
    if (byte) i += 2;
  }
  return IsUtf8(decoded) ? decoded : std::string(text);
}

std::vector<std::string> PointerTokens(std::string_view pointer) {
  std::vector<std::string> tokens;
  for (size_t i = 0; i < pointer.size(); ++i) {
    const std::string_view pair = pointer.substr(i, 2);
    if (pointer[i] == '/' || tokens.empty()) {
      tokens.emplace_back();
    } else if (pair == "~0" || pair == "~1") {
      tokens.back() += pair == "~0" ? '~' : '/';
      ++i;
    } else {
      tokens.back() += pointer[i];
    }
  }
  return tokens;
}

std::string_view FileStem(std::string_view path) {
  path = path.substr(path.find_last_of("/:") + 1);
  return path.substr(0, path.find('.'));
}

std::string DefinitionUri(std::string_view name) {
  std::string uri(kDefinitions);
  for (const char c : name) {
    if (c == '~' || c == '/') {
      uri += c == '~' ? "~0" : "~1";
    } else if (std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("-._$:@").contains(c)) {
      uri += c;
    } else {
      uri += '%' + ToUpper(ToHex({&c, 1}));
    }
  }
  return uri;
}

std::optional<std::string> DefinitionName(std::string_view uri) {
  if (!uri.starts_with(kDefinitions)) return std::nullopt;
  return PointerTokens(PercentDecode(uri.substr(1))).back();
}

}  // namespace weir::jsonschema
