#include "compare/rule_book.h"

#include "base/markdown.h"
#include "base/text.h"
#include "compare/all_judges.h"
#include "compare/rules.h"

namespace weir {
namespace {

constexpr std::string_view kIntroduction = R"(# Compatibility rules

Each finding of [`weir compare`](compare.md) names one of these rules. Their ids are stable. The reader is NEW in the
backward direction and OLD in the forward one; forward advice is given where it differs.

`weir rules --format markdown` generates this page from the tables that the comparison runs on.
)";

std::vector<RuleSet> AllSets() {
  std::vector<RuleSet> sets = {
      {"general", "For two schemas of different formats, or of one that has no rules of its own.",
       std::ranges::to<std::vector>(ModelRules())}};
  for (const Judge& judge : AllJudges()) {
    sets.push_back({judge.format, Format("For two {} schemas.", judge.format),
                    std::ranges::to<std::vector>(judge.rules)});
  }
  return sets;
}

}  // namespace

Result<std::vector<RuleSet>> RuleBook(std::string_view wanted) {
  std::vector<RuleSet> sets = AllSets();
  if (wanted.empty()) return sets;
  std::vector<std::string_view> known;
  for (RuleSet& set : sets) {
    known.push_back(set.name);
    for (const CompatibilityRule& rule : set.rules) known.push_back(rule.id);
    if (EqualsIgnoringCase(set.name, wanted)) continue;
    std::erase_if(set.rules, [&](const CompatibilityRule& rule) {
      return !EqualsIgnoringCase(rule.id, wanted);
    });
  }
  std::erase_if(sets, [](const RuleSet& set) { return set.rules.empty(); });
  if (!sets.empty()) return sets;
  return Fail(ErrorKind::kNotFound, "no rule or set of rules is called '{}'{}", wanted,
              DidYouMean(wanted, known));
}

Json RulesReport(std::span<const RuleSet> sets) {
  Json rules = Json::Array();
  for (const RuleSet& set : sets) {
    for (const CompatibilityRule& rule : set.rules) {
      rules.Push(Json::Object({{"rule", rule.id},
                               {"set", set.name},
                               {"summary", rule.summary},
                               {"recommendation", Advice(rule, Direction::kBackward)},
                               {"forward_recommendation", Advice(rule, Direction::kForward)}}));
    }
  }
  return Json::Object({{"rules", std::move(rules)}});
}

std::string RulesMarkdown(std::span<const RuleSet> sets) {
  std::string page(kIntroduction);
  for (const RuleSet& set : sets) {
    page += Format("\n## {}\n\n{}\n\n", MarkdownCode(set.name), set.scope);
    page +=
        "| Rule | Applies when | Advice | Forward advice |\n| --- | --- | --- | --- "
        "|\n";
    for (const CompatibilityRule& rule : set.rules) {
      page += Format("| {} | {} | {} | {} |\n", MarkdownCode(rule.id), EscapeMarkdown(rule.summary),
                     EscapeMarkdown(rule.advice), EscapeMarkdown(rule.forward_advice));
    }
  }
  return page;
}

}  // namespace weir
