#include <algorithm>

#include "base/markdown.h"
#include "base/text.h"
#include "compare/report.h"
#include "hub/compare.h"

namespace weir::hub {
namespace {

// GitHub refuses a comment of over 65,536 characters. A report has three such sections.
constexpr size_t kMaxSectionBytes = 18'000;

// Takes lines until it is full, and counts the rest.
class Section {
 public:
  explicit Section(std::string_view head) : head_(head) {}

  void Add(const std::string& line) {
    if (left_out_ > 0 || lines_.size() + line.size() > kMaxSectionBytes) {
      ++left_out_;
    } else {
      lines_.append(line).append("\n");
    }
  }

  std::string Text() const {
    return (lines_.empty() ? "" : Format("\n{}{}", head_, lines_)) +
           (left_out_ == 0 ? "" : Format("\n{} more are in the JSON report.\n", left_out_));
  }

 private:
  std::string_view head_;
  std::string lines_;
  size_t left_out_ = 0;
};

std::string SourceLabel(const SchemaSource& source) {
  return Format("{} ({})", MarkdownCode(source.label), FormatName(source.document.format));
}

std::string Path(const std::string& path) { return path.empty() ? "(root)" : MarkdownCode(path); }

std::string TypeCell(const std::optional<std::string>& type, bool nullable) {
  return type ? MarkdownCode(TypeInWords(type, nullable)) : "";
}

std::string Changes(const Compared& compared) {
  Section table("| Field | OLD | NEW | Impact | Change |\n| --- | --- | --- | --- | --- |\n");
  for (const FieldDiff& field : compared.comparison.fields) {
    if (field.change == Change::kNone) continue;
    table.Add(Format(
        "| {} | {} | {} | {} | {} |", Path(field.path),
        TypeCell(field.old_type, field.old_nullable), TypeCell(field.new_type, field.new_nullable),
        IsCompatible(field, compared.mode) ? Impact(field, compared.mode) : "**BREAKING**",
        EscapeMarkdown(ChangeInWords(field))));
  }
  return table.Text();
}

std::string Reasons(const Compared& compared) {
  Section list("#### What breaks\n\n");
  const auto add = [&](const Break& found, const std::string& version) {
    list.Add(Format("- {}{}: {}. {} ({}, {})", version, Path(found.path),
                    EscapeMarkdown(found.detail), EscapeMarkdown(found.advice),
                    MarkdownCode(found.rule), ToLower(DirectionName(found.direction))));
  };
  for (const Break& found : compared.comparison.Breaks(compared.mode)) add(found, "");
  for (const EarlierVersion& version : compared.earlier) {
    for (const Break& found : version.breaks) {
      add(found, Format("With {} as OLD, ", MarkdownCode(version.label)));
    }
  }
  return list.Text();
}

std::string Evidence(const Compared& compared) {
  if (!compared.proof) return "";
  const std::string caption = EscapeMarkdown(Caption(*compared.proof, compared));
  const std::string record = ToPrettyJson(compared.proof->witness.record);
  if (record.size() > kMaxSectionBytes) return Format("\n{} is in the JSON report.\n", caption);
  return Format("\n{}:\n\n{}", caption, MarkdownFence(record, "json"));
}

}  // namespace

std::string CompareMarkdown(const Compared& compared) {
  return Format("### {} to {}\n\n**{}**\n", SourceLabel(compared.old_source),
                SourceLabel(compared.new_source), EscapeMarkdown(Conclusion(compared))) +
         Changes(compared) + Reasons(compared) + Evidence(compared);
}

}  // namespace weir::hub
