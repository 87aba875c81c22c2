#include "server/api/schema_body.h"

#include <limits>

namespace weir::server::api {
namespace {

Result<store::Dependency> ReadReference(const Json& entry) {
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::Of(entry, {"name", "subject", "version"}));
  store::Dependency reference;
  WEIR_ASSIGN_OR_RETURN(reference.name, section.RequiredText("name"));
  WEIR_ASSIGN_OR_RETURN(reference.target,
                        section.RequiredText("subject").and_then(store::ParseSubjectName));
  WEIR_ASSIGN_OR_RETURN(reference.target.version, ReadNumber(section, "version"));
  return reference;
}

}  // namespace

Result<store::Reference> VersionInPath(const Request& request) {
  const std::string_view version = request.Parameter("version");
  store::Reference wanted{std::string(request.Parameter("context")),
                          std::string(request.Parameter("subject")), store::ParsePositive(version)};
  if (!wanted.version && version != "latest") return Invalid("a version is a number, or latest");
  return wanted;
}

Result<std::string> ReadChoice(const Section& body, std::string_view key,
                               const std::vector<std::string>& choices) {
  const std::vector<std::string_view> views(choices.begin(), choices.end());
  WEIR_ASSIGN_OR_RETURN(const std::optional<size_t> index, body.Choice(key, views));
  return index ? choices[*index] : "";
}

Result<std::optional<int>> ReadNumber(const Section& body, std::string_view key) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> number, body.Count(key, 1));
  if (!number) return std::nullopt;
  if (*number > std::numeric_limits<int>::max()) return Invalid("'{}' is too large", key);
  return static_cast<int>(*number);
}

Result<std::string> ReadDocument(const Section& body, std::string_view key) {
  const Json& value = body.tree()[key];
  if (value.is_object() || value.is_array()) return ToPrettyJson(value);
  return body.RequiredText(key);
}

Result<hub::PostedSchema> ReadPostedSchema(const Section& body) {
  hub::PostedSchema posted;
  WEIR_ASSIGN_OR_RETURN(posted.name, body.Text("name"));
  if (body.Has("stored")) {
    for (const std::string_view key : {"schema", "format", "dialect", "references"}) {
      if (body.Has(key)) return InvalidAt(body.tree(), "'{}' does not go with 'stored'", key);
    }
    WEIR_ASSIGN_OR_RETURN(posted.stored,
                          body.RequiredText("stored").and_then(store::ParseReference));
    return posted;
  }
  WEIR_ASSIGN_OR_RETURN(posted.text, ReadDocument(body, "schema"));
  WEIR_ASSIGN_OR_RETURN(const std::string format,
                        ReadChoice(body, "format", FormatNames(/*written=*/false)));
  posted.format = ParseFormatName(format);
  WEIR_ASSIGN_OR_RETURN(posted.dialect, ReadChoice(body, "dialect", SqlDialects()));
  WEIR_ASSIGN_OR_RETURN(const std::span<const Json> references, body.List("references"));
  for (const Json& entry : references) {
    WEIR_ASSIGN_OR_RETURN(posted.references.emplace_back(), ReadReference(entry));
  }
  return posted;
}

}  // namespace weir::server::api
