// A ruling as the tree that is saved, and back. What a finding lacks is null.
#include <algorithm>
#include <limits>

#include "base/encodings.h"
#include "policy/report/report.h"
#include "policy/report/wording.h"

namespace weir::policy {
namespace {

Json OrNull(std::string_view text) { return text.empty() ? Json() : Json(MendUtf8(text)); }
Json OrNull(int number) { return number == 0 ? Json() : Json(number); }

Json ProposalAsJson(const Proposal& proposal) {
  return Json::Object({{"subject", OrNull(proposal.subject)},
                       {"version", OrNull(proposal.version)},
                       {"previous_version", OrNull(proposal.previous_version)},
                       {"file", OrNull(proposal.file)},
                       {"diff", MendUtf8(proposal.diff)}});
}

Json BreakageAsJson(const Breakage& breakage) {
  Json consumers = Json::Array();
  for (const auto& [kind, name, owner, columns, is_certain] : breakage.consumers) {
    consumers.Push(Json::Object({{"label", kind},
                                 {"name", MendUtf8(name)},
                                 {"owner", OrNull(owner)},
                                 {"columns", StringList(columns)},
                                 {"certain", is_certain}}));
  }
  return Json::Object({{"subject", OrNull(breakage.subject)},
                       {"version", OrNull(breakage.version)},
                       {"field", OrNull(breakage.field)},
                       {"change", breakage.change},
                       {"consumers", std::move(consumers)}});
}

Status Read(const Json& entry, std::string_view key, std::string& text) {
  const Json& value = entry[key];
  if (!value.is_null() && !value.is_string()) {
    return InvalidAt(value, "'{}' must be text, not {}", key, value.KindName());
  }
  text = value.text();
  return {};
}

Status Read(const Json& entry, std::string_view key, int& number) {
  const Json& value = entry[key];
  const int64_t read = value.is_null() ? 0 : value.AsInt().value_or(-1);
  if (read < 0 || read > std::numeric_limits<int>::max()) {
    return InvalidAt(value, "'{}' must be a whole number", key);
  }
  number = static_cast<int>(read);
  return {};
}

Status ReadEntry(const Json& entry, Objection& objection) {
  WEIR_RETURN_IF_ERROR(Read(entry, "rule", objection.rule));
  WEIR_RETURN_IF_ERROR(Read(entry, "file", objection.file));
  WEIR_RETURN_IF_ERROR(Read(entry, "line", objection.line));
  WEIR_RETURN_IF_ERROR(Read(entry, "subject", objection.subject));
  WEIR_RETURN_IF_ERROR(Read(entry, "version", objection.version));
  WEIR_RETURN_IF_ERROR(Read(entry, "field", objection.field));
  WEIR_RETURN_IF_ERROR(Read(entry, "message", objection.message));
  WEIR_RETURN_IF_ERROR(Read(entry, "exemption", objection.exemption));
  if (objection.rule.empty() || entry["message"].is_null()) {
    return InvalidAt(entry, "a finding needs 'rule' and 'message'");
  }
  for (const Severity severity : {Severity::kWarning, Severity::kError}) {
    objection.severity = severity;
    if (entry["severity"].text() == SeverityName(severity)) return {};
  }
  return InvalidAt(entry, "a finding's 'severity' is error or warning");
}

Status ReadEntry(const Json& entry, Proposal& proposal) {
  WEIR_RETURN_IF_ERROR(Read(entry, "subject", proposal.subject));
  WEIR_RETURN_IF_ERROR(Read(entry, "version", proposal.version));
  WEIR_RETURN_IF_ERROR(Read(entry, "previous_version", proposal.previous_version));
  WEIR_RETURN_IF_ERROR(Read(entry, "file", proposal.file));
  return Read(entry, "diff", proposal.diff);
}

Status ReadEntry(const Json& entry, RuleSummary& rule) {
  WEIR_RETURN_IF_ERROR(Read(entry, "id", rule.id));
  return Read(entry, "summary", rule.summary);
}

Status ReadEntry(const Json& entry, Breakage::Consumer& consumer) {
  consumer.columns = TextsOf(entry["columns"]);
  consumer.is_certain = entry["certain"].AsBool().value_or(true);
  WEIR_RETURN_IF_ERROR(Read(entry, "label", consumer.kind));
  WEIR_RETURN_IF_ERROR(Read(entry, "name", consumer.name));
  return Read(entry, "owner", consumer.owner);
}

Status ReadEntry(const Json& entry, Breakage& breakage) {
  for (const Json& consumer : entry["consumers"].items()) {
    WEIR_RETURN_IF_ERROR(ReadEntry(consumer, breakage.consumers.emplace_back()));
  }
  WEIR_RETURN_IF_ERROR(Read(entry, "subject", breakage.subject));
  WEIR_RETURN_IF_ERROR(Read(entry, "version", breakage.version));
  WEIR_RETURN_IF_ERROR(Read(entry, "field", breakage.field));
  return Read(entry, "change", breakage.change);
}

template <typename T>
Status ReadList(const Json& report, std::string_view key, std::vector<T>& entries) {
  const Json& list = report[key];
  if (!list.is_null() && !list.is_array()) return InvalidAt(list, "'{}' must be a list", key);
  for (const Json& entry : list.items()) {
    if (!entry.is_object()) return InvalidAt(entry, "'{}' cannot hold {}", key, entry.KindName());
    WEIR_RETURN_IF_ERROR(ReadEntry(entry, entries.emplace_back()));
  }
  return {};
}

}  // namespace

Json ObjectionAsJson(const Objection& objection) {
  return Json::Object({{"rule", MendUtf8(objection.rule)},
                       {"severity", SeverityName(objection.severity)},
                       {"file", OrNull(objection.file)},
                       {"line", OrNull(objection.line)},
                       {"subject", OrNull(objection.subject)},
                       {"version", OrNull(objection.version)},
                       {"field", OrNull(objection.field)},
                       {"message", MendUtf8(objection.message)},
                       {"exemption", OrNull(objection.exemption)}});
}

Json RulingAsJson(const Ruling& ruling) {
  Json report = Json::Object(
      {{"passed", ruling.passed()}, {"base", OrNull(ruling.base)}, {"head", OrNull(ruling.head)}});
  report.Add(
      "summary",
      Json::Object({{"errors", ruling.Count(Severity::kError)},
                    {"warnings", ruling.Count(Severity::kWarning)},
                    {"exempted", std::ranges::count(ruling.objections, "exempted", Standing)}}));
  const auto add_list = [&](std::string key, const auto& entries, const auto& as_json) {
    Json list = Json::Array();
    for (const auto& entry : entries) list.Push(as_json(entry));
    report.Add(std::move(key), std::move(list));
  };
  add_list("findings", ruling.objections, ObjectionAsJson);
  add_list("proposals", ruling.proposals, ProposalAsJson);
  add_list("impact", ruling.breakages, BreakageAsJson);
  add_list("rules", ruling.rules, [](const RuleSummary& rule) {
    return Json::Object({{"id", rule.id}, {"summary", rule.summary}});
  });
  return report;
}

Result<Objection> ObjectionFromJson(const Json& entry) {
  Objection objection;
  WEIR_RETURN_IF_ERROR(ReadEntry(entry, objection));
  return objection;
}

Result<Ruling> ParseRuling(const Json& report) {
  if (!report["findings"].is_array()) {
    return Invalid("not a report of `weir check --format json` or `yaml`: it has no 'findings'");
  }
  Ruling ruling;
  WEIR_RETURN_IF_ERROR(Read(report, "base", ruling.base));
  WEIR_RETURN_IF_ERROR(Read(report, "head", ruling.head));
  WEIR_RETURN_IF_ERROR(ReadList(report, "findings", ruling.objections));
  WEIR_RETURN_IF_ERROR(ReadList(report, "proposals", ruling.proposals));
  WEIR_RETURN_IF_ERROR(ReadList(report, "impact", ruling.breakages));
  WEIR_RETURN_IF_ERROR(ReadList(report, "rules", ruling.rules));
  return ruling;
}

}  // namespace weir::policy
