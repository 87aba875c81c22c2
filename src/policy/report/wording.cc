#include "policy/report/wording.h"

#include <algorithm>
#include <array>

#include "base/code_points.h"
#include "base/text.h"

namespace weir::policy {
namespace {

constexpr std::array<std::string_view, 3> kStandings = {"error", "warning", "exempted"};

std::string JoinPresent(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return Join(parts, separator);
}

bool IsControl(std::string_view character) {
  // U+FFFE and U+FFFF are no characters, and XML forbids them.
  return character < " " || (character >= "\x7f" && character < "\u00a0") ||
         character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
}

}  // namespace

std::string_view Standing(const Objection& objection) {
  return objection.exemption.empty() ? SeverityName(objection.severity) : "exempted";
}

std::string Location(const Objection& objection) {
  if (objection.file.empty() || objection.line <= 0) return objection.file;
  return Format("{}:{}", objection.file, objection.line);
}

std::string Versioned(std::string_view subject, int version) {
  return JoinPresent({std::string(subject), version > 0 ? Format("v{}", version) : ""}, " ");
}

std::string Topic(const Objection& objection) {
  return JoinPresent({Versioned(objection.subject, objection.version), objection.field}, ": ");
}

std::string Statement(const Objection& objection) {
  return JoinPresent({Topic(objection), objection.message}, ": ") +
         (objection.exemption.empty() ? "" : " Exemption: " + objection.exemption);
}

std::string PlainLines(const Objection& objection) {
  const std::string whole = JoinPresent(
      {Location(objection), std::string(Standing(objection)), Statement(objection)}, ": ");
  std::string lines;
  for (const char c : WithoutControls(Format("{} [{}]", whole, objection.rule), "\n")) {
    lines += c;
    if (c == '\n') lines += "  | ";
  }
  return lines + "\n";
}

std::string Counted(size_t count, std::string_view noun) {
  return Format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Tally(std::span<const Objection> objections) {
  std::vector<std::string> parts;
  for (const std::string_view standing : kStandings) {
    const size_t count = std::ranges::count(objections, standing, Standing);
    if (count == 0) continue;
    parts.push_back(standing == "exempted" ? Format("{} exempted", count)
                                           : Counted(count, standing));
  }
  return parts.empty() ? "no findings" : Join(parts, ", ");
}

std::string Conclusion(const Ruling& ruling) {
  return Format(
      "{}: {}{}.", ruling.passed() ? "Passed" : "Failed", Tally(ruling.objections),
      ruling.proposals.empty() ? "" : " in " + Counted(ruling.proposals.size(), "change"));
}

std::vector<const Objection*> GravestFirst(std::span<const Objection> objections) {
  std::vector<const Objection*> ordered;
  for (const std::string_view standing : kStandings) {
    for (const Objection& objection : objections) {
      if (Standing(objection) == standing) ordered.push_back(&objection);
    }
  }
  return ordered;
}

std::string WithoutControls(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = FirstCodePoint(text);
    text.remove_prefix(character.size());
    if (!IsControl(character) || kept.contains(character)) {
      shown += character;
      continue;
    }
    for (const char byte : character) shown += "\\x" + ToHex({&byte, 1});
  }
  return shown;
}

}  // namespace weir::policy
