// Stored schemas and their ids.
#include "hub/browse/outline.h"
#include "hub/service/released.h"
#include "hub/service/reserve_ids.h"
#include "server/api/handlers.h"
#include "server/api/schema_body.h"

namespace weir::server::api {
namespace {

constexpr size_t kDefaultPage = 1000;
constexpr size_t kLongestNote = 1000;

Status CopyText(const Section& from, std::string_view key, Json& to) {
  WEIR_ASSIGN_OR_RETURN(std::string text, from.Text(key));
  if (!text.empty()) to.Set(key, std::move(text));
  return {};
}

Status CopyTexts(const Section& from, std::string_view key, Json& to) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> texts, from.Texts(key));
  if (!texts.empty()) to.Set(key, Json::Array({texts.begin(), texts.end()}));
  return {};
}

// Not all of metadata.json: who made a version and who approved it are not a caller's to say.
Result<Json> ReadMetadata(const Section& body) {
  Json metadata = Json::Object();
  WEIR_RETURN_IF_ERROR(CopyText(body, "description", metadata));
  WEIR_RETURN_IF_ERROR(CopyTexts(body, "tags", metadata));
  if (!body.Has("governance")) return metadata;
  WEIR_ASSIGN_OR_RETURN(const Section given,
                        Section::Of(body.tree()["governance"],
                                    {"owner", "classification", "piiFields", "retentionDays"}));
  Json governance = Json::Object();
  WEIR_RETURN_IF_ERROR(CopyText(given, "owner", governance));
  WEIR_RETURN_IF_ERROR(CopyText(given, "classification", governance));
  WEIR_RETURN_IF_ERROR(CopyTexts(given, "piiFields", governance));
  WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> days, given.Count("retentionDays"));
  if (days) governance.Set("retentionDays", *days);
  metadata.Set("governance", std::move(governance));
  return metadata;
}

Result<Section> VersionBody(const Call& call) {
  return Section::Of(call.body, {"subject", "schema", "format", "references", "compatibilityMode",
                                 "schemaId", "description", "tags", "governance"});
}

Result<hub::PostedVersion> ReadPostedVersion(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, VersionBody(call));
  hub::PostedVersion posted;
  WEIR_ASSIGN_OR_RETURN(posted.subject,
                        body.RequiredText("subject").and_then(store::ParseSubjectName));
  WEIR_ASSIGN_OR_RETURN(posted.schema, ReadPostedSchema(body));
  WEIR_ASSIGN_OR_RETURN(const std::string mode, ReadChoice(body, "compatibilityMode", ModeNames()));
  posted.mode = ParseMode(mode);
  WEIR_ASSIGN_OR_RETURN(posted.reserved_id, ReadNumber(body, "schemaId"));
  WEIR_ASSIGN_OR_RETURN(posted.metadata, ReadMetadata(body));
  return posted;
}

Json Identity(const store::Subject& subject, const std::optional<store::Version>& version) {
  return Json::Object({{"subject", subject.name},
                       {"context", subject.context},
                       {"version", version ? Json(version->number) : Json()},
                       {"schemaId", version ? Json(version->id) : Json()},
                       {"compatibilityMode", subject.mode}});
}

Response VersionResponse(const store::Version& version) {
  return JsonResponse(hub::DescribeVersion(version));
}

Result<Response> Reserve(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"count", "note"}));
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> count, ReadNumber(body, "count"));
  WEIR_ASSIGN_OR_RETURN(const std::string note, body.Text("note"));
  if (note.size() > kLongestNote) return Invalid("'note' is at most {} bytes", kLongestNote);
  WEIR_ASSIGN_OR_RETURN(const hub::Reservation reserved,
                        hub::ReserveIds(call.submitter(), count.value_or(1), note));
  const Json ids = Json::Array({reserved.ids.begin(), reserved.ids.end()});
  return SubmissionResponse(reserved.submission,
                            Json::Object({{"schemaId", reserved.ids.front()}, {"reserved", ids}}));
}

}  // namespace

Result<Response> ListSchemas(const Call& call) {
  hub::SubjectFilter filter{call.Query("context"), call.Query("platform"), call.Query("subject")};
  WEIR_ASSIGN_OR_RETURN(filter.offset, call.QueryCount("offset", 0));
  WEIR_ASSIGN_OR_RETURN(filter.limit, call.QueryCount("limit", kDefaultPage));
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(const Json page, hub::DescribeSubjects(store, filter));
  return JsonResponse(page);
}

Result<Response> GetSchema(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference wanted, VersionInPath(call.request));
  const auto read = [&](const store::Store& store) { return store.Resolve(wanted); };
  return hub::FindReleased(call.api.registry, read).transform(VersionResponse);
}

Result<Response> AddSchema(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const hub::PostedVersion posted, ReadPostedVersion(call));
  WEIR_ASSIGN_OR_RETURN(const hub::Addition added, hub::AddPosted(call.submitter(), posted));
  return SubmissionResponse(added.submission,
                            Identity(added.registration.subject, added.registration.version));
}

Result<Response> CheckSchema(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const hub::PostedVersion posted, ReadPostedVersion(call));
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource source,
                        hub::LoadPosted(store, posted.schema, "schema"));
  WEIR_ASSIGN_OR_RETURN(const hub::Addition tried, hub::TryPosted(call.submitter(), posted));
  Json report = Identity(tried.registration.subject, tried.registration.version);
  const Json outcome = hub::SubmissionAsJson(tried.submission);
  for (const char* key : {"result", "ruling"}) report.Add(key, outcome[key]);
  report.Add("format", FormatName(source.document.format));
  report.Add("schemas", hub::OutlineFields(source.document.schema));
  return JsonResponse(report);
}

Result<Response> GetId(const Call& call) {
  const std::optional<int> id = store::ParsePositive(call.Parameter("id"));
  if (!id) return Invalid("an id is a number");
  const auto read = [&](const store::Store& store) {
    return hub::HolderOfId(store, *id, call.Query("context"));
  };
  return hub::FindReleased(call.api.registry, read).transform(VersionResponse);
}

Result<Response> AllocateId(const Call& call) {
  if (call.body["schema"].is_null()) return Reserve(call);
  WEIR_ASSIGN_OR_RETURN(const Section body, VersionBody(call));
  if (body.Has("subject")) return AddSchema(call);
  WEIR_ASSIGN_OR_RETURN(const hub::PostedSchema posted, ReadPostedSchema(body));
  const auto read = [&](const store::Store& store) { return hub::FindPosted(store, posted); };
  WEIR_ASSIGN_OR_RETURN(const store::Version holder, hub::FindReleased(call.api.registry, read));
  return SubmissionResponse({}, Identity(holder.subject, holder));
}

}  // namespace weir::server::api
