#include "policy/report/report.h"

#include <algorithm>
#include <array>

#include "base/encodings.h"
#include "base/yaml.h"
#include "policy/report/renderers.h"
#include "policy/report/wording.h"

namespace weir::policy {
namespace {

struct ReportFormat {
  std::string_view name;
  std::string (*render)(const Ruling&);
};

constexpr auto kFormats = std::to_array<ReportFormat>({
    {"text", RenderText},
    {"json", [](const Ruling& ruling) { return ToPrettyJson(RulingAsJson(ruling)); }},
    {"yaml", [](const Ruling& ruling) { return ToYaml(RulingAsJson(ruling)); }},
    {"sarif", RenderSarif},
    {"junit", RenderJunit},
    {"github", RenderGithub},
    {"markdown", RenderMarkdown},
});

// Git's paths, and the files that a diff quotes, can be any bytes.
Ruling InUtf8(Ruling ruling) {
  const auto mend = [](auto&... texts) { ((texts = MendUtf8(texts)), ...); };
  for (Proposal& each : ruling.proposals) mend(each.subject, each.file, each.diff);
  for (Objection& each : ruling.objections) {
    mend(each.rule, each.file, each.subject, each.field, each.message, each.exemption);
  }
  for (RuleSummary& each : ruling.rules) mend(each.id, each.summary);
  return ruling;
}

}  // namespace

std::vector<std::string> ReportFormats() {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const ReportFormat& format : kFormats) names.emplace_back(format.name);
  return names;
}

std::string Render(const Ruling& ruling, std::string_view format) {
  const auto found = std::ranges::find(kFormats, format, &ReportFormat::name);
  return (found == kFormats.end() ? RenderText : found->render)(InUtf8(ruling));
}

std::string RenderText(const Ruling& ruling) {
  std::string text;
  for (const Objection& objection : ruling.objections) text += PlainLines(objection);
  return text + Conclusion(ruling) + "\n";
}

}  // namespace weir::policy
