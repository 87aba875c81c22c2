#include "cli/rules.h"

#include "cli/output.h"
#include "compare/rule_book.h"

namespace weir::cli {
namespace {

std::string RulesText(std::span<const RuleSet> sets) {
  std::string text;
  for (const RuleSet& set : sets) {
    std::vector<std::vector<std::string>> rows;
    for (const CompatibilityRule& rule : set.rules) {
      rows.push_back({std::string(rule.id), std::string(rule.summary)});
      rows.push_back({"", Format("Advice: {}", rule.advice)});
      if (!rule.forward_advice.empty())
        rows.push_back({"", Format("Forward: {}", rule.forward_advice)});
    }
    text += Format("{}{}: {}\n\n{}", text.empty() ? "" : "\n", set.name, set.scope, Table(rows));
  }
  return text;
}

Result<Outcome> RunRules(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<RuleSet> sets, RuleBook(arguments.Value("RULE")));
  if (WantsText(arguments)) {
    Print(RulesText(sets));
  } else if (arguments.Value("--format") == "markdown") {
    Print(RulesMarkdown(sets));
  } else {
    PrintReport(arguments, RulesReport(sets));
  }
  return Outcome::kFine;
}

}  // namespace

Command RulesCommand() {
  Option format = FormatOption();
  format.choices.emplace_back("markdown");
  return {.name = "rules",
          .summary = "List the compatibility rules that a comparison can report",
          .example = "weir rules missing_default",
          .options = {{.name = "RULE", .help = "Only this rule, or this set of rules"}, format},
          .run = RunRules};
}

}  // namespace weir::cli
