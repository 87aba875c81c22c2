#include "guard/string_formats.h"

#include <algorithm>
#include <string>

#include "base/pattern.h"
#include "base/text.h"
#include "guard/time_format.h"

namespace weir {
namespace {

// RFC 1123: labels of up to 63 characters, which neither start nor end in a hyphen.
std::string Hostname() {
  const std::string label = "(?!-)[A-Za-z0-9-]{1,63}+(?<!-)";
  return Format(R"({0}(?:\.{0})*+)", label);
}

std::string Ipv4() {
  return Format(R"({0}(?:\.{0}){{3}})", R"((?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d))");
}

// RFC 3986, section 3.2.2: a choice for each number of groups that can follow "::".
std::string Ipv6() {
  const std::string group = "[0-9A-Fa-f]{1,4}";
  const std::string last_two = Format("(?:{0}:{0}|{1})", group, Ipv4());
  std::string choices = Format("(?:{0}:){{6}}{1}|::(?:{0}:){{5}}{1}", group, last_two);
  for (int before = 0; before <= 6; ++before) {
    std::string after = before == 5 ? group : "";
    if (before < 5) after = Format("(?:{}:){{{}}}{}", group, 4 - before, last_two);
    choices += Format("|(?:(?:{0}:){{0,{1}}}{0})?::{2}", group, before, after);
  }
  return "(?:" + choices + ")";
}

// RFC 5321's mailbox, without quoted names and address literals.
std::string Email() {
  return Format(R"({0}(?:\.{0})*+@{1})", "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]++", Hostname());
}

// RFC 3986: absolute, with an optional fragment.
std::string Uri() {
  const auto run = [](std::string_view more) {
    return Format(R"((?:[A-Za-z0-9._~!$&'()*+,;={}-]++|%[0-9A-Fa-f]{{2}})*+)", more);
  };
  const std::string authority =
      Format(R"((?:{}@)?(?:\[{}\]|{})(?::\d*)?)", run(":"), Ipv6(), run(""));
  return Format(R"([A-Za-z][A-Za-z0-9+.-]*+:(?://{0}(?:/{1})?|(?!//){1})(?:\?{2})?(?:#{2})?)",
                authority, run(":@/"), run(":@/?"));
}

Result<TextTest> Whole(const std::string& source, size_t longest = std::string_view::npos) {
  WEIR_ASSIGN_OR_RETURN(Pattern compiled, Pattern::Compile("^(?:" + source + ")$"));
  return [pattern = std::move(compiled), longest](std::string_view text) mutable {
    return text.size() <= longest && pattern.Search(text);
  };
}

bool IsBase64(std::string_view text) {
  if (text.size() % 4 != 0) return false;
  for (int i = 0; i < 2 && text.ends_with('='); ++i) text.remove_suffix(1);
  return std::ranges::all_of(text, [](char c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '/' && c <= '9') || c == '+';
  });
}

TextTest Iso(LogicalType type) {
  return [format = TimeFormat::Iso(type)](std::string_view text) {
    return format.Parse(text).has_value();
  };
}

}  // namespace

Result<TextTest> CompileStringFormat(std::string_view format) {
  if (format == "email") return Whole(Email(), 254);
  if (format == "uuid") return Whole("[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}");
  if (format == "uri") return Whole(Uri());
  if (format == "hostname") return Whole(Hostname(), 253);
  if (format == "ipv4") return Whole(Ipv4());
  if (format == "ipv6") return Whole(Ipv6());
  if (format == "byte") return IsBase64;
  if (format == "date") return Iso(LogicalType::kDate);
  if (format == "date-time") return Iso(LogicalType::kTimestamp);
  if (format == "time") return Iso(LogicalType::kTime);
  constexpr auto kKnown = std::to_array<std::string_view>(
      {"email", "uuid", "uri", "hostname", "ipv4", "ipv6", "byte", "date", "date-time", "time"});
  const std::string suggestion = DidYouMean(format, kKnown);
  return Invalid("Weir does not know the format '{}'{}", format,
                 suggestion.empty() ? "; use a pattern" : suggestion);
}

}  // namespace weir
