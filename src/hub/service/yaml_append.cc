#include "hub/service/yaml_append.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "base/yaml.h"

namespace weir::hub {
namespace {

std::vector<std::string> Lines(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string> lines;
  for (const auto part : std::views::split(text, '\n')) {
    std::string& line = lines.emplace_back(std::string_view(part));
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

// Right for a list in block style. The caller checks.
std::string Splice(std::string_view text, std::string_view key, const Json& entry) {
  std::vector<std::string> lines = Lines(text);
  const std::string heading = Format("{}:", key);
  auto start =
      std::ranges::find_if(lines, [&](const auto& line) { return line.starts_with(heading); });
  if (start == lines.end()) start = lines.insert(start, heading);
  if (Trim(start->substr(heading.size())) == "[]") *start = heading;

  std::string indent = "  ";
  auto end = start + 1;
  for (auto line = end; line != lines.end(); ++line) {
    const std::string_view content = Trim(*line);
    if (content.empty() || content.starts_with('#')) continue;
    if (!line->starts_with(' ') && !line->starts_with('-')) break;
    if (end == start + 1) indent = line->substr(0, line->find_first_not_of(' '));
    end = line + 1;
  }
  std::vector<std::string> added = Lines(ToYaml(Json::Array({entry})));
  for (std::string& line : added) line.insert(0, indent);
  lines.insert(end, added.begin(), added.end());
  const std::string_view line_end = text.contains("\r\n") ? "\r\n" : "\n";
  return Join(lines, line_end).append(line_end);
}

}  // namespace

Result<std::string> AppendToYamlList(std::string_view text, std::string_view key,
                                     const Json& entry) {
  WEIR_ASSIGN_OR_RETURN(Json wanted, ParseYaml(text));
  Json list = Json::Array(wanted[key].items());
  list.Push(entry);
  wanted.Set(key, std::move(list));
  std::string spliced = Splice(text, key, entry);
  if (const Result<Json> read = ParseYaml(spliced); read && *read == wanted) return spliced;
  if (!text.contains('#')) return ToYaml(wanted);
  return Fail(ErrorKind::kConflict,
              "'{}' is not a list in block style, so adding to it would lose the file's comments",
              key);
}

}  // namespace weir::hub
