#include "base/markdown.h"

#include <algorithm>

#include "base/text.h"

namespace weir {
namespace {

bool IsWord(char c) { return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string OnOneLine(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }, ' ');
  return line;
}

size_t LongestRunOfBackticks(std::string_view text) {
  size_t longest = 0;
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

// Whether `line[at]` could start markup. `first` is where the line's leading digits end.
bool IsMarkup(std::string_view line, size_t at, size_t first) {
  const char c = line[at];
  if (c == '_')
    return at == 0 || at + 1 == line.size() || !IsWord(line[at - 1]) || !IsWord(line[at + 1]);
  if (at == first && std::string_view(at == 0 ? "-+=" : ".)").contains(c)) return true;
  return std::string_view("\\`*[]<>|&~#$").contains(c);
}

// GitHub finds addresses, mentions and issue numbers after it has read the escapes.
bool StartsLink(std::string_view line, size_t at) {
  const std::string_view rest = line.substr(at + 1);
  if (rest.empty()) return false;
  if (line[at] == '@') return rest.front() != ' ';
  if (line[at] == '#') return IsDigit(rest.front());
  if (line[at] == ':') return rest.starts_with("//");
  return at >= 2 && rest.front() == '.' && EqualsIgnoringCase(line.substr(at - 2, 3), "www");
}

}  // namespace

std::string EscapeMarkdown(std::string_view text) {
  constexpr std::string_view kWordJoiner = "&#8288;";
  const std::string spaced = OnOneLine(text);
  const std::string_view line = Trim(spaced);
  const size_t first = line.find_first_not_of("0123456789");
  std::string escaped;
  for (size_t at = 0; at < line.size(); ++at) {
    if (IsMarkup(line, at, first)) escaped += '\\';
    escaped += line[at];
    if (StartsLink(line, at)) escaped += kWordJoiner;
  }
  return escaped;
}

std::string MarkdownCode(std::string_view text) {
  if (text.empty()) return "";
  const std::string line = OnOneLine(text);
  // No spelling of a pipe between backticks reads the same inside a table and outside one.
  if (line.contains('|')) return "<code>" + EscapeMarkdown(line) + "</code>";
  const std::string ticks(LongestRunOfBackticks(line) + 1, '`');
  const bool padded = ticks.size() > 1 || (line.front() == ' ' && !Trim(line).empty());
  const std::string_view pad = padded ? " " : "";
  return Format("{0}{1}{2}{1}{0}", ticks, pad, line);
}

std::string MarkdownFence(std::string_view text, std::string_view language) {
  const std::string fence(std::max<size_t>(3, LongestRunOfBackticks(text) + 1), '`');
  return Format("{0}{1}\n{2}{3}{0}\n", fence, language, text, text.ends_with('\n') ? "" : "\n");
}

}  // namespace weir
