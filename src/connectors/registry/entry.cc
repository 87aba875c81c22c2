#include "connectors/registry/entry.h"

#include <algorithm>
#include <limits>

namespace weir::connectors::registry {

SubjectName SubjectName::Parse(std::string_view text, std::string_view context) {
  const size_t end = text.starts_with(":.") ? text.find(':', 2) : text.npos;
  if (end == text.npos) return {std::string(context), std::string(text)};
  return {std::string(text.substr(2, end - 2)), std::string(text.substr(end + 1))};
}

std::string SubjectName::ToText() const {
  return context.empty() ? name : Format(":.{}:{}", context, name);
}

std::string Key::ToText() const { return Format("{}@{}", subject.ToText(), version); }

std::optional<int> PositiveInt(const Json& value) {
  const int64_t number = value.AsInt().value_or(0);
  if (number < 1 || number > std::numeric_limits<int32_t>::max()) return std::nullopt;
  return static_cast<int>(number);
}

Result<Entry> ParseEntry(const Json& object) {
  const std::optional<int> version = PositiveInt(object["version"]);
  const std::optional<int> id = PositiveInt(object["id"]);
  if (!version || !id || !object["subject"].is_string() || !object["schema"].is_string()) {
    return Invalid("the registry sent a version without its subject, version, id or schema");
  }
  Entry entry{.key = {SubjectName::Parse(object["subject"].text()), *version},
              .id = *id,
              .text = object["schema"].text(),
              .metadata = object["metadata"],
              .rule_set = object["ruleSet"]};
  if (object["schemaType"].is_string()) entry.type = object["schemaType"].text();
  for (const Json& reference : object["references"].items()) {
    const std::optional<int> pinned = PositiveInt(reference["version"]);
    if (!pinned || !reference["name"].is_string() || !reference["subject"].is_string()) {
      return Invalid("the registry sent a reference without its name, subject or version");
    }
    entry.references.push_back(
        {reference["name"].text(),
         {SubjectName::Parse(reference["subject"].text(), entry.key.subject.context), *pinned}});
  }
  std::ranges::stable_sort(entry.references, {}, &Reference::name);
  entry.references.erase(std::ranges::unique(entry.references).begin(), entry.references.end());
  return entry;
}

Json RegistrationBody(const Entry& entry) {
  Json references = Json::Array();
  for (const auto& [name, target] : entry.references) {
    const auto& [context, subject] = target.subject;
    const bool is_near = context == entry.key.subject.context;
    references.Push(
        Json::Object({{"name", name},
                      {"subject", is_near ? subject : Format(":.{}:{}", context, subject)},
                      {"version", target.version}}));
  }
  Json body = Json::Object(
      {{"schema", entry.text}, {"schemaType", entry.type}, {"references", std::move(references)}});
  if (entry.id != 0) body.Add("id", entry.id);
  if (entry.key.version != 0) body.Add("version", entry.key.version);
  if (!entry.metadata.is_null()) body.Add("metadata", entry.metadata);
  if (!entry.rule_set.is_null()) body.Add("ruleSet", entry.rule_set);
  return body;
}

}  // namespace weir::connectors::registry
