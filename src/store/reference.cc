#include "store/reference.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace weir::store {
namespace {

constexpr size_t kMaxNameBytes = 1000;

Status CheckName(std::string_view what, std::string_view name) {
  if (name.empty()) return Invalid("the {} is empty", what);
  if (name.size() > kMaxNameBytes) {
    return Fail(ErrorKind::kLimit, "the {} is over the limit of {} bytes", what, kMaxNameBytes);
  }
  const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7f; };
  if (!IsUtf8(name) || std::ranges::any_of(name, is_control)) {
    return Invalid("the {} must be UTF-8 without control characters", what);
  }
  if (Trim(name) != name) return Invalid("the {} '{}' starts or ends with a space", what, name);
  return {};
}

bool IsVersion(std::string_view text) {
  return text == "latest" ||
         (!text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos);
}

// Where the `@` of a version is.
std::optional<size_t> FindVersion(std::string_view text) {
  const size_t at = text.rfind('@');
  if (at == std::string_view::npos || !IsVersion(text.substr(at + 1))) return std::nullopt;
  return at;
}

}  // namespace

std::optional<int> ParsePositive(std::string_view digits) {
  int value = 0;
  const char* end = std::to_address(digits.end());
  const auto parsed = std::from_chars(std::to_address(digits.begin()), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || value < 1 || digits.front() == '0') {
    return std::nullopt;
  }
  return value;
}

Result<Reference> ParseReference(std::string_view text) {
  Reference reference;
  if (text.starts_with(":.")) {
    const size_t end = text.find(':', 2);
    if (end == std::string_view::npos) return Invalid("a context is written ':.context:subject'");
    // Schema registries spell the default context ":.:".
    reference.context = end == 2 ? kDefaultContext : text.substr(2, end - 2);
    WEIR_RETURN_IF_ERROR(CheckName("context", *reference.context));
    text.remove_prefix(end + 1);
  }
  if (const std::optional<size_t> at = FindVersion(text)) {
    const std::string_view version = text.substr(*at + 1);
    reference.version = ParsePositive(version);
    if (!reference.version && version != "latest") {
      return Invalid("'{}' is not a version: they count from 1", version);
    }
    text = text.substr(0, *at);
  }
  WEIR_RETURN_IF_ERROR(CheckName("subject", text));
  if (text.starts_with(":.")) return Invalid("'{}' has a second context", text);
  reference.subject = text;
  return reference;
}

Result<Reference> ParseSubjectName(std::string_view text) {
  WEIR_ASSIGN_OR_RETURN(Reference reference, ParseReference(text));
  if (FindVersion(text)) {
    return Invalid("'{}' names a version; give the subject alone, and Weir numbers it", text);
  }
  return reference;
}

std::string ToString(const Reference& reference) {
  return (reference.context ? Format(":.{}:", *reference.context) : "") + reference.subject +
         (reference.version ? Format("@{}", *reference.version) : "");
}

}  // namespace weir::store
