// SARIF 2.1.0.
#include <map>

#include "base/encodings.h"
#include "base/json.h"
#include "policy/report/renderers.h"
#include "policy/report/wording.h"

namespace weir::policy {
namespace {

// In a message, {0} is a placeholder and [text](target) a link.
Json Message(std::string_view text) {
  const bool could_link = text.contains("](");
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (could_link && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    escaped += c;
  }
  return Json::Object({{"text", escaped}});
}

Json Place(const Objection& objection) {
  // Code scanning refuses a result without a file.
  const std::string file = objection.file.empty() ? "weir.yaml" : objection.file;
  Json physical =
      Json::Object({{"artifactLocation", Json::Object({{"uri", EncodePercents(file, "/")}})}});
  if (objection.line > 0) physical.Add("region", Json::Object({{"startLine", objection.line}}));
  Json place = Json::Object({{"physicalLocation", physical}});
  if (const std::string topic = Topic(objection); !topic.empty()) {
    place.Add("logicalLocations", Json::Array({Json::Object({{"fullyQualifiedName", topic}})}));
  }
  return place;
}

Json ResultOf(const Objection& objection, size_t rule_index) {
  const bool exempted = !objection.exemption.empty();
  // Not every viewer knows suppressions, so the level falls too.
  Json result = Json::Object({{"ruleId", objection.rule},
                              {"ruleIndex", rule_index},
                              {"level", exempted ? "note" : SeverityName(objection.severity)},
                              {"message", Message(Statement(objection))},
                              {"locations", Json::Array({Place(objection)})}});
  if (exempted) {
    result.Add("suppressions",
               Json::Array({Json::Object({{"kind", "external"},
                                          {"status", "accepted"},
                                          {"justification", objection.exemption}})}));
  }
  return result;
}

}  // namespace

std::string RenderSarif(const Ruling& ruling) {
  Json rules = Json::Array();
  std::map<std::string_view, size_t> indexes;
  const auto index_of = [&](std::string_view id, std::string_view summary) {
    const auto [entry, is_new] = indexes.try_emplace(id, indexes.size());
    if (is_new) {
      rules.Push(Json::Object(
          {{"id", id}, {"shortDescription", Message(summary.empty() ? id : summary)}}));
    }
    return entry->second;
  };
  for (const RuleSummary& rule : ruling.rules) index_of(rule.id, rule.summary);
  Json results = Json::Array();
  for (const Objection& objection : ruling.objections) {
    results.Push(ResultOf(objection, index_of(objection.rule, "")));
  }
  const Json driver = Json::Object({{"name", "weir"}, {"rules", rules}});
  const Json run =
      Json::Object({{"tool", Json::Object({{"driver", driver}})}, {"results", results}});
  return ToPrettyJson(Json::Object({{"$schema",
                                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                                     "schemas/sarif-schema-2.1.0.json"},
                                    {"version", "2.1.0"},
                                    {"runs", Json::Array({run})}}));
}

}  // namespace weir::policy
