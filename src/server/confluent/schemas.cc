// /schemas: by id, by GUID, and all of them.
#include <set>

#include "server/confluent/call.h"

namespace weir::server::confluent {
namespace {

using namespace hub::confluent;

constexpr size_t kMostSchemasInPage = 1000;

Body GetSchema(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const int id, call.Id());
  WEIR_ASSIGN_OR_RETURN(const std::string context, call.ContextOfId());
  WEIR_ASSIGN_OR_RETURN(const store::Version version, FindById(call.store, id, context));
  return call.SchemaObject(version, context).transform(ToJson);
}

Body GetTextOfId(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const int id, call.Id());
  WEIR_ASSIGN_OR_RETURN(const std::string context, call.ContextOfId());
  WEIR_ASSIGN_OR_RETURN(const store::Version version, FindById(call.store, id, context));
  return call.Text(version);
}

Reply<std::vector<store::Version>> Holders(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const int id, call.Id());
  WEIR_ASSIGN_OR_RETURN(const std::string context, call.ContextOfId());
  return FindHolders(call.store, id, context, call.WantsDeleted());
}

Body GetSubjectsOfId(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto holders, Holders(call));
  std::set<std::string> names;
  for (const store::Version& holder : holders) names.insert(SubjectName(holder.subject));
  return call.List({names.begin(), names.end()});
}

Body GetVersionsOfId(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto holders, Holders(call));
  std::vector<Json> items;
  items.reserve(holders.size());
  for (const store::Version& holder : holders) {
    items.push_back(
        Json::Object({{"subject", SubjectName(holder.subject)}, {"version", holder.number}}));
  }
  return call.List(items);
}

Body GetByGuid(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto holders, FindByGuid(call.store, call.request.Parameter("guid")));
  return call.SchemaObject(holders.front(), holders.front().subject.context).transform(ToJson);
}

Body GetIdsOfGuid(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto holders, FindByGuid(call.store, call.request.Parameter("guid")));
  std::set<std::pair<std::string, int>> ids;
  for (const auto& holder : holders) ids.emplace(ContextName(holder.subject.context), holder.id);
  Json list = Json::Array();
  for (const auto& [context, id] : ids) list.Push(Json::Object({{"context", context}, {"id", id}}));
  return ToJson(list);
}

Body GetAll(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope prefix, call.Prefix(/*everywhere=*/false));
  WEIR_ASSIGN_OR_RETURN(const Page page, call.Paging(kMostSchemasInPage));
  WEIR_ASSIGN_OR_RETURN(const auto subjects, ListSubjects(call.store, prefix, call.WantsDeleted()));
  Json list = Json::Array();
  size_t index = 0;
  for (const store::Subject& subject : subjects) {
    std::vector<int> numbers = VersionsOf(subject, call.WantsDeleted());
    if (call.request.QueryIsTrue("latestOnly")) numbers = {numbers.back()};
    for (const int number : numbers) {
      if (!page.Holds(index++)) continue;
      WEIR_ASSIGN_OR_RETURN(const store::Version version, call.store.Read(subject, number));
      WEIR_ASSIGN_OR_RETURN(Json object, call.VersionObject(version));
      list.Push(std::move(object));
    }
  }
  return ToJson(list);
}

Body GetTypes(const Call& /*call*/) { return ToJson(Json::Array({"AVRO", "JSON", "PROTOBUF"})); }

}  // namespace

std::vector<Endpoint> SchemaEndpoints() {
  return {{"GET", kSchemaById, Role::kViewer, GetSchema},
          {"GET", "/schemas/ids/{id}/schema", Role::kViewer, GetTextOfId},
          {"GET", "/schemas/ids/{id}/subjects", Role::kViewer, GetSubjectsOfId},
          {"GET", "/schemas/ids/{id}/versions", Role::kViewer, GetVersionsOfId},
          {"GET", "/schemas/guids/{guid}", Role::kViewer, GetByGuid},
          {"GET", "/schemas/guids/{guid}/ids", Role::kViewer, GetIdsOfGuid},
          {"GET", "/schemas/types", Role::kViewer, GetTypes},
          {"GET", "/schemas", Role::kViewer, GetAll}};
}

}  // namespace weir::server::confluent
