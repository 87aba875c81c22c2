#include "policy/report/report.h"

#include <algorithm>
#include <array>

#include "base/encodings.h"
#include "base/text.h"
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
  for (Breakage& each : ruling.breakages) {
    mend(each.subject, each.field);
    for (Breakage::Consumer& consumer : each.consumers) mend(consumer.name, consumer.owner);
  }
  for (RuleSummary& each : ruling.rules) mend(each.id, each.summary);
  return ruling;
}

std::string ConsumerLines(const Breakage& breakage) {
  std::string lines = Format(
      "\nDownstream of {} ({}):\n",
      WithoutControls(Topic(
          {.subject = breakage.subject, .version = breakage.version, .field = breakage.field})),
      WithoutControls(breakage.change));
  for (const auto& [kind, name, owner, columns, is_certain] : breakage.consumers) {
    lines +=
        WithoutControls(Format("  {} {}{}{}  ({}{})", kind, name, columns.empty() ? "" : ": ",
                               Join(columns, ", "), owner.empty() ? "no owner" : "owner " + owner,
                               is_certain ? "" : ", possibly")) +
        '\n';
  }
  return lines;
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
  for (const Breakage& breakage : ruling.breakages) text += ConsumerLines(breakage);
  if (!ruling.breakages.empty()) text += '\n';
  return text + Conclusion(ruling) + "\n";
}

}  // namespace weir::policy
