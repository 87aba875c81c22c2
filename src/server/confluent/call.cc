#include "server/confluent/call.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "hub/confluent/served_text.h"

namespace weir::server::confluent {

namespace terms = hub::confluent;

Reply<std::string> Call::Context() const {
  std::string_view name = request.Parameter("context");
  if (name.starts_with(':') && name.ends_with(':')) name = name.substr(1, name.size() - 2);
  if (name.starts_with('.')) name.remove_prefix(1);
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, terms::ParseScope("", name));
  if (scope.context && scope.subject.empty()) return *scope.context;
  return Refuse(Code::kInvalidSubject, "'{}' cannot be a context", name);
}

Reply<std::string> Call::ContextOfId() const {
  const std::string_view subject = request.Query("subject").value_or("");
  if (!subject.starts_with(":.")) return Context();
  WEIR_ASSIGN_OR_RETURN(const auto scope,
                        terms::ParseScope(subject.substr(0, subject.find(':', 2)), ""));
  return scope.context.value_or(std::string(store::kDefaultContext));
}

Reply<store::Scope> Call::Subject() const {
  WEIR_ASSIGN_OR_RETURN(const std::string context, Context());
  return terms::ParseSubject(request.Parameter("subject"), context);
}

Reply<store::Scope> Call::Scope() const {
  WEIR_ASSIGN_OR_RETURN(const std::string context, Context());
  return terms::ParseScope(request.Parameter("subject"), context);
}

Reply<store::Scope> Call::Prefix(bool everywhere) const {
  everywhere &= request.Parameter("context").empty();
  const std::string_view prefix = request.Query("subjectPrefix").value_or(everywhere ? ":*:" : "");
  if (prefix.starts_with(":*:")) return store::Scope{std::nullopt, std::string(prefix.substr(3))};
  WEIR_ASSIGN_OR_RETURN(const std::string context, Context());
  // The start of a name need not be a name.
  const size_t start =
      prefix.starts_with(":.") ? std::min(prefix.find(':', 2), prefix.size() - 1) + 1 : 0;
  WEIR_ASSIGN_OR_RETURN(store::Scope scope, terms::ParseScope(prefix.substr(0, start), context));
  scope.subject = prefix.substr(start);
  return scope;
}

Reply<std::optional<int>> Call::Version() const {
  const std::string_view text = request.Parameter("version");
  if (text == "-1" || EqualsIgnoringCase(text, "latest")) return std::nullopt;
  if (const std::optional<int> number = store::ParsePositive(text)) return number;
  return Refuse(Code::kInvalidVersion,
                "'{}' is not a version: they go from 1 to 2147483647, or are 'latest'", text);
}

Reply<int> Call::Id() const {
  if (const std::optional<int> id = store::ParsePositive(request.Parameter("id"))) return *id;
  return Refuse(Code::kNoSchema, "Schema {} not found", request.Parameter("id"));
}

Deleted Call::WantsDeleted() const {
  // Confluent's Python client has the second spelling.
  if (request.QueryIsTrue("deletedOnly") || request.QueryIsTrue("deleted_only"))
    return Deleted::kOnly;
  return request.QueryIsTrue("deleted") ? Deleted::kShown : Deleted::kHidden;
}

Reply<Json> Call::JsonBody() const {
  Result<Json> body =
      DecodeText(request.body).and_then([](const auto& text) { return ParseJson(text); });
  if (!body) return Refuse(Code::kBadRequest, "The body is not JSON: {}", body.error().message);
  if (!body->is_object()) return Refuse(Code::kUnprocessable, "The body must be a JSON object");
  return *std::move(body);
}

Reply<terms::Offer> Call::Offer() const {
  WEIR_ASSIGN_OR_RETURN(store::Scope subject, Subject());
  WEIR_ASSIGN_OR_RETURN(const Json body, JsonBody());
  return terms::Offer::Of(std::move(subject), body);
}

Reply<Page> Call::Paging(size_t most) const {
  Page page{.limit = most};
  for (const auto& [key, target] : {std::pair("offset", &page.offset), {"limit", &page.limit}}) {
    const std::string_view text = request.Query(key).value_or("");
    if (text.empty() || text == "0" || text.starts_with('-')) continue;
    const std::optional<int> number = store::ParsePositive(text);
    if (!number) return Refuse(Code::kBadRequest, "'{}' must be a whole number", key);
    *target = static_cast<size_t>(*number);
  }
  page.limit = std::min(page.limit, most);
  return page;
}

Body Call::List(const std::vector<Json>& items) const {
  WEIR_ASSIGN_OR_RETURN(const Page page, Paging(std::numeric_limits<size_t>::max()));
  Json list = Json::Array();
  for (size_t i = 0; i < items.size(); ++i) {
    if (page.Holds(i)) list.Push(items[i]);
  }
  return ToJson(list);
}

Body Call::Text(const store::Version& version) const {
  return terms::ServedText(store, version, request.Query("format").value_or(""));
}

Reply<Json> Call::SchemaObject(const store::Version& version, const std::string& context) const {
  WEIR_ASSIGN_OR_RETURN(std::string guid, terms::GuidOf(store, version));
  Json object =
      Json::Object({{"guid", std::move(guid)}, {"schemaType", terms::SchemaType(version.format)}});
  Json references = Json::Array();
  for (const auto& [name, target] : version.dependencies) {
    // Clients disagree on whose context a plain name is in, so only the default one has those.
    const bool needs_default =
        target.context == store::kDefaultContext && context != target.context;
    const std::string subject =
        (needs_default ? ":.:" : "") + terms::SubjectName(*target.context, target.subject);
    references.Push(
        Json::Object({{"name", name}, {"subject", subject}, {"version", *target.version}}));
  }
  if (!references.items().empty()) object.Add("references", std::move(references));
  if (const Json* metadata = version.metadata.Find(hub::kRegistryMetadata);
      metadata != nullptr && metadata->is_object()) {
    object.Add("metadata", *metadata);
  }
  WEIR_ASSIGN_OR_RETURN(std::string text, Text(version));
  object.Add("schema", std::move(text));
  return object;
}

Reply<Json> Call::VersionObject(const store::Version& version) const {
  Json object = Json::Object({{"subject", terms::SubjectName(version.subject)},
                              {"version", version.number},
                              {"id", version.id}});
  WEIR_ASSIGN_OR_RETURN(const Json schema, SchemaObject(version, version.subject.context));
  for (const auto& [key, value] : schema.members()) object.Add(key, value);
  if (version.subject.Has(store::kDeletedVersions, version.number)) object.Add("deleted", true);
  return object;
}

}  // namespace weir::server::confluent
