// A pull request's comment: the findings, what they break downstream, then each change as a diff.
#include "base/markdown.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/result.h"
#include "base/text.h"
#include "policy/report/renderers.h"
#include "policy/report/wording.h"

namespace weir::policy {
namespace {

// GitHub takes 65,536 characters. The rest is for the notes on what was left out, and for whatever
// a workflow adds.
constexpr size_t kCommentBytes = 60'000;
constexpr size_t kLongestName = 300;
constexpr size_t kLongestMessage = 1'500;
constexpr size_t kShortestDiff = 400;

std::string Code(std::string_view name) { return MarkdownCode(Abridge(name, kLongestName)); }
std::string Prose(std::string_view text) { return EscapeMarkdown(Abridge(text, kLongestMessage)); }

std::string Item(const Objection& objection) {
  std::string item = Format("- **{}**", Standing(objection));
  if (!objection.subject.empty()) item += " " + Code(objection.subject);
  if (objection.version > 0) item += Format(" v{}", objection.version);
  if (!objection.field.empty()) item += " at " + Code(objection.field);
  item += ": " + Prose(objection.message);
  if (!objection.exemption.empty()) item += " **Exemption:** " + Prose(objection.exemption);
  item += " (" + Code(objection.rule);
  if (!objection.file.empty()) item += ", " + Code(Location(objection));
  return item + ")\n";
}

std::string Findings(const Ruling& ruling, size_t room) {
  std::string list;
  size_t left = ruling.objections.size();
  for (const Objection* objection : GravestFirst(ruling.objections)) {
    const std::string item = Item(*objection);
    if (list.size() + item.size() > room) break;
    list += item;
    --left;
  }
  if (left > 0) list += Format("\n{} not shown.\n", Counted(left, "more finding"));
  return list.empty() ? "" : "\n" + list;
}

std::string ConsumerRow(const Breakage& breakage, const Breakage::Consumer& consumer) {
  return Format("| {} | {} {} | {} | {} | {} |\n",
                Code(Topic({.subject = breakage.subject, .field = breakage.field})),
                Prose(consumer.kind), Code(consumer.name), Code(Join(consumer.columns, ", ")),
                Code(consumer.owner), consumer.is_certain ? "yes" : "possibly");
}

std::string Consumers(const Ruling& ruling, size_t room) {
  if (ruling.breakages.empty()) return "";
  std::string table =
      "\n#### Downstream\n\n| Field | Consumer | Columns | Owner | Affected |\n"
      "| --- | --- | --- | --- | --- |\n";
  size_t left = 0;
  for (const Breakage& breakage : ruling.breakages) {
    for (const Breakage::Consumer& consumer : breakage.consumers) {
      const std::string row = left == 0 ? ConsumerRow(breakage, consumer) : "";
      if (left == 0 && table.size() + row.size() <= room) {
        table += row;
      } else {
        ++left;
      }
    }
  }
  return table + (left == 0 ? "" : Format("\n{} not shown.\n", Counted(left, "more consumer")));
}

// With as many whole lines of the diff as `diff_bytes` hold.
std::string Change(const Proposal& proposal, size_t diff_bytes) {
  std::string text = "\n#### " + Code(proposal.subject);
  if (proposal.version > 0) {
    text += proposal.previous_version > 0
                ? Format(" v{}, against v{}", proposal.version, proposal.previous_version)
                : Format(" v{}, new", proposal.version);
  }
  text += "\n";
  if (!proposal.file.empty()) text += "\n" + Code(proposal.file) + "\n";
  if (proposal.diff.empty()) return text;

  const std::string_view diff = proposal.diff;
  const size_t end = diff.size() <= diff_bytes ? diff.size() : diff.rfind('\n', diff_bytes) + 1;
  std::string shown;
  for (size_t i = 0; i < end; ++i) {
    if (!diff.substr(i).starts_with("\r\n")) shown += diff[i];
  }
  if (end > 0) text += "\n" + MarkdownFence(WithoutControls(shown, "\t\n"), "diff");
  if (end == diff.size()) return text;
  const size_t lines = std::ranges::count(diff.substr(end), '\n') + (diff.ends_with('\n') ? 0 : 1);
  return text + Format("\n{} not shown.\n", Counted(lines, "more line"));
}

// The longest diffs are cut first, and only then are changes left out.
std::string Changes(const Ruling& ruling, size_t room) {
  for (size_t diff_bytes = room;; diff_bytes = diff_bytes * 3 / 4) {
    std::string text;
    size_t left = ruling.proposals.size();
    for (const Proposal& proposal : ruling.proposals) {
      const std::string change = Change(proposal, diff_bytes);
      if (text.size() + change.size() > room) break;
      text += change;
      --left;
    }
    if (left == 0) return text;
    if (diff_bytes <= kShortestDiff) {
      return text + Format("\n{} not shown.\n", Counted(left, "more change"));
    }
  }
}

}  // namespace

std::string RenderMarkdown(const Ruling& ruling) {
  const size_t room = ruling.proposals.empty() ? kCommentBytes : kCommentBytes * 2 / 3;
  const std::string consumers = Consumers(ruling, room / 2);
  const std::string findings = Findings(ruling, room - consumers.size()) + consumers;
  return Format("### Weir\n\n{}\n{}{}", Conclusion(ruling), findings,
                Changes(ruling, kCommentBytes - std::min(kCommentBytes, findings.size())));
}

}  // namespace weir::policy
