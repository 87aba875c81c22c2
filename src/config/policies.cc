#include "config/policies.h"

#include <algorithm>
#include <array>

#include "base/pattern.h"
#include "base/text.h"
#include "config/section.h"
#include "schema/values.h"

namespace weir {
namespace {

using Names = std::vector<std::string>;

// In the order of Strictness.
constexpr std::array<std::string_view, 2> kSeverities = {"warning", "error"};

std::vector<std::string_view> Views(const Names& names) { return {names.begin(), names.end()}; }

// A word alone is taken for a style, so that a misspelt one is not a pattern that nothing matches.
Result<NamingRule> ParseNamingRule(const Section& naming, std::string_view key) {
  NamingRule rule;
  WEIR_ASSIGN_OR_RETURN(rule.pattern, naming.Text(key));
  rule.style = ParseNameStyle(rule.pattern);
  if (rule.empty() || rule.style) return rule;
  const Json& written = naming.tree()[key];
  if (rule.pattern.find_first_of("^$.*+?[(|\\") == std::string::npos) {
    const Names styles = NameStyleNames();
    return InvalidAt(written, "'{}' is neither a regular expression nor a style ({}){}",
                     rule.pattern, Join(styles, ", "), DidYouMean(rule.pattern, Views(styles)));
  }
  const Result<Pattern> compiled = Pattern::Compile(rule.pattern);
  if (!compiled) return InvalidAt(written, "'{}': {}", key, compiled.error().message);
  return rule;
}

Status ParseNaming(const Json& tree, Policy& policy) {
  WEIR_ASSIGN_OR_RETURN(const Section naming, Section::Of(tree, {"subjects", "fields"}));
  WEIR_ASSIGN_OR_RETURN(policy.subject_names, ParseNamingRule(naming, "subjects"));
  WEIR_ASSIGN_OR_RETURN(policy.field_names, ParseNamingRule(naming, "fields"));
  return {};
}

Result<Requirement> ParseRequirement(const Section& section, std::string_view key) {
  if (!section.Has(key)) return std::nullopt;
  if (const std::optional<bool> wanted = section.tree()[key].AsBool()) {
    return *wanted ? Requirement(std::in_place) : std::nullopt;
  }
  return section.Texts(key);
}

Status ParseRequired(const Json& tree, Policy& policy) {
  WEIR_ASSIGN_OR_RETURN(const Section required,
                        Section::Of(tree, {"owner", "classification", "tags"}));
  WEIR_ASSIGN_OR_RETURN(policy.owner, ParseRequirement(required, "owner"));
  WEIR_ASSIGN_OR_RETURN(policy.classification, ParseRequirement(required, "classification"));
  WEIR_ASSIGN_OR_RETURN(const Requirement tags, ParseRequirement(required, "tags"));
  if (tags) policy.tags = tags->empty() ? Names{"*"} : *tags;
  return {};
}

Status ParsePii(const Json& tree, Policy& policy) {
  if (const std::optional<bool> wanted = tree.AsBool()) {
    policy.pii_protected = *wanted;
    return {};
  }
  WEIR_ASSIGN_OR_RETURN(const Section pii, Section::Of(tree, {"protected", "recorded"}));
  WEIR_ASSIGN_OR_RETURN(const auto is_protected, pii.Flag("protected"));
  WEIR_ASSIGN_OR_RETURN(const auto is_recorded, pii.Flag("recorded"));
  policy.pii_protected = is_protected.value_or(false);
  policy.pii_recorded = is_recorded.value_or(false);
  return {};
}

Status ParseRetention(const Json& tree, Policy& policy) {
  WEIR_ASSIGN_OR_RETURN(const Section retention, Section::Of(tree, {"keepVersions", "days"}));
  WEIR_ASSIGN_OR_RETURN(const auto keep, retention.Count("keepVersions", 1));
  WEIR_ASSIGN_OR_RETURN(const auto days, retention.Count("days"));
  if (!keep && !days) return InvalidAt(tree, "'retention' needs 'keepVersions' or 'days'");
  policy.retention = Retention{static_cast<size_t>(keep.value_or(1)), days.value_or(0)};
  return {};
}

Result<ApprovalStage> ParseStage(const Json& tree, const Names& known) {
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::Of(tree, {"stage", "approvers", "count"}));
  ApprovalStage stage;
  WEIR_ASSIGN_OR_RETURN(stage.name, section.RequiredText("stage"));
  WEIR_ASSIGN_OR_RETURN(stage.approvers, section.Texts("approvers"));
  for (const std::string& name : stage.approvers) {
    if (std::ranges::contains(known, name)) continue;
    return InvalidAt(tree["approvers"], "'{}' is not under 'approvers'{}", name,
                     DidYouMean(name, Views(known)));
  }
  if (!section.Has("approvers")) stage.approvers = known;
  WEIR_ASSIGN_OR_RETURN(const auto count, section.Count("count", 1));
  stage.count = static_cast<size_t>(count.value_or(1));
  if (stage.count > stage.approvers.size()) {
    return InvalidAt(tree, "the stage '{}' needs {} approvers and has {}", stage.name, stage.count,
                     stage.approvers.size());
  }
  return stage;
}

// The items of a list, of which no two may have one name.
template <typename Item, typename Parse>
Result<std::vector<Item>> ParseNamed(const Section& section, std::string_view key, Parse parse) {
  std::vector<Item> items;
  WEIR_ASSIGN_OR_RETURN(const auto list, section.List(key));
  for (const Json& tree : list) {
    WEIR_ASSIGN_OR_RETURN(Item item, parse(tree));
    if (std::ranges::contains(items, item.name, &Item::name)) {
      return InvalidAt(tree, "'{}' is in '{}' twice", item.name, key);
    }
    items.push_back(std::move(item));
  }
  return items;
}

Result<Policy> ParsePolicy(const Json& tree, const Names& approvers) {
  WEIR_ASSIGN_OR_RETURN(
      const Section section,
      Section::Of(tree, {"name", "platforms", "subjects", "severity", "naming", "compatibility",
                         "require", "pii", "approval", "retention", "impact"}));
  Policy policy;
  WEIR_ASSIGN_OR_RETURN(policy.name, section.RequiredText("name"));
  WEIR_ASSIGN_OR_RETURN(policy.platforms, section.Texts("platforms"));
  WEIR_ASSIGN_OR_RETURN(policy.subjects, section.Texts("subjects"));
  WEIR_ASSIGN_OR_RETURN(const auto severity, section.Choice("severity", kSeverities));
  if (severity) policy.severity = static_cast<Strictness>(*severity);
  const Names modes = ModeNames();
  WEIR_ASSIGN_OR_RETURN(const auto mode, section.Choice("compatibility", Views(modes)));
  if (mode) policy.mode = ParseMode(modes[*mode]);
  WEIR_ASSIGN_OR_RETURN(policy.stages,
                        ParseNamed<ApprovalStage>(section, "approval", [&](const Json& stage) {
                          return ParseStage(stage, approvers);
                        }));
  WEIR_ASSIGN_OR_RETURN(const auto impact, section.Flag("impact"));
  policy.guards_consumers = impact.value_or(false);
  bool demands = mode || !policy.stages.empty() || policy.guards_consumers;
  for (const auto& [key, parse] : {std::pair{"naming", &ParseNaming},
                                   {"require", &ParseRequired},
                                   {"pii", &ParsePii},
                                   {"retention", &ParseRetention}}) {
    if (!section.Has(key)) continue;
    WEIR_RETURN_IF_ERROR(parse(tree[key], policy));
    demands = true;
  }
  if (!demands) return InvalidAt(tree, "the policy '{}' demands nothing", policy.name);
  return policy;
}

Result<Approver> ParseApprover(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const Section section,
                        Section::Of(tree, {"name", "email", "aliases", "key"}));
  Approver approver{.line = tree.line()};
  WEIR_ASSIGN_OR_RETURN(approver.name, section.RequiredText("name"));
  WEIR_ASSIGN_OR_RETURN(approver.keys, section.Texts("key"));
  WEIR_ASSIGN_OR_RETURN(approver.identities, section.Texts("aliases"));
  // Without it nothing would tell that they are the author.
  WEIR_ASSIGN_OR_RETURN(const std::string email, section.RequiredText("email"));
  if (approver.keys.empty()) return InvalidAt(tree, "'{}' needs a 'key'", approver.name);
  approver.identities.insert(approver.identities.begin(), {approver.name, email});
  return approver;
}

Result<Exemption> ParseExemption(const Json& tree) {
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::Of(tree, {"rule", "subject", "version",
                                                                  "field", "reason", "expires"}));
  Exemption exemption{.line = tree.line()};
  WEIR_ASSIGN_OR_RETURN(exemption.rule, section.RequiredText("rule"));
  WEIR_ASSIGN_OR_RETURN(exemption.subject, section.RequiredText("subject"));
  WEIR_ASSIGN_OR_RETURN(const auto version, section.Count("version", 1));
  if (version > INT32_MAX) return InvalidAt(tree["version"], "there is no such version");
  exemption.version = static_cast<int>(version.value_or(0));
  WEIR_ASSIGN_OR_RETURN(exemption.field, section.Text("field"));
  WEIR_ASSIGN_OR_RETURN(exemption.reason, section.RequiredText("reason"));
  WEIR_ASSIGN_OR_RETURN(exemption.expires, section.Text("expires"));
  if (section.Has("expires") && !TemporalCount({DateType{}}, exemption.expires)) {
    return InvalidAt(tree["expires"], "'expires' must be a date such as 2027-01-31");
  }
  return exemption;
}

Status ParseSeverities(const Json& tree, Governance& governance) {
  if (!tree.is_null() && !tree.is_object()) {
    return InvalidAt(tree, "'severities' must map rules to warning or error");
  }
  for (const auto& [rule, value] : tree.members()) {
    WEIR_ASSIGN_OR_RETURN(const auto severity, Section::Open(tree).Choice(rule, kSeverities));
    if (severity) governance.severities[rule] = {static_cast<Strictness>(*severity), value.line()};
  }
  return {};
}

}  // namespace

Result<Governance> ParseGovernance(const Json& root) {
  const Section top = Section::Open(root);
  Governance governance;
  WEIR_ASSIGN_OR_RETURN(governance.approvers,
                        ParseNamed<Approver>(top, "approvers", ParseApprover));
  Names approvers;
  for (const Approver& approver : governance.approvers) approvers.push_back(approver.name);
  WEIR_ASSIGN_OR_RETURN(governance.policies,
                        ParseNamed<Policy>(top, "policies", [&](const Json& policy) {
                          return ParsePolicy(policy, approvers);
                        }));
  WEIR_ASSIGN_OR_RETURN(const auto exemptions, top.List("exemptions"));
  for (const Json& tree : exemptions) {
    WEIR_ASSIGN_OR_RETURN(governance.exemptions.emplace_back(), ParseExemption(tree));
  }
  WEIR_RETURN_IF_ERROR(ParseSeverities(root["severities"], governance));
  return governance;
}

}  // namespace weir
