// /subjects and /compatibility.
#include <set>

#include "hub/confluent/deletion.h"
#include "hub/confluent/registration.h"
#include "server/confluent/call.h"

namespace weir::server::confluent {
namespace {

using namespace hub::confluent;

Body GetSubjects(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope prefix, call.Prefix(/*everywhere=*/true));
  WEIR_ASSIGN_OR_RETURN(const auto subjects, ListSubjects(call.store, prefix, call.WantsDeleted()));
  std::vector<Json> names;
  for (const store::Subject& subject : subjects) {
    // A subject is deleted only if all its versions are.
    if (call.WantsDeleted() != Deleted::kOnly || VersionsOf(subject, Deleted::kHidden).empty()) {
      names.emplace_back(SubjectName(subject));
    }
  }
  return call.List(names);
}

Body GetVersions(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope name, call.Subject());
  const Deleted deleted = call.WantsDeleted();
  WEIR_ASSIGN_OR_RETURN(
      const store::Subject subject,
      FindSubject(call.store, name, deleted == Deleted::kOnly ? Deleted::kShown : deleted));
  std::vector<Json> numbers;
  for (const int number : VersionsOf(subject, deleted)) {
    const bool negative = call.request.QueryIsTrue("deletedAsNegative") &&
                          subject.Has(store::kDeletedVersions, number);
    numbers.emplace_back(negative ? -number : number);
  }
  return call.List(numbers);
}

Reply<store::Version> NamedVersion(const Call& call, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope name, call.Subject());
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> number, call.Version());
  return FindVersion(call.store, name, number, deleted);
}

Body Spelt(const Call& call, const Reply<store::Version>& version) {
  WEIR_RETURN_IF_ERROR(version);
  return call.VersionObject(*version).transform(ToJson);
}

Body GetVersion(const Call& call) { return Spelt(call, NamedVersion(call, call.WantsDeleted())); }

Body GetText(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Version version, NamedVersion(call, call.WantsDeleted()));
  return call.Text(version);
}

Body GetReferrers(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Version version, NamedVersion(call, Deleted::kShown));
  WEIR_ASSIGN_OR_RETURN(const auto referrers, FindReferrers(call.store, version.subject,
                                                            version.number, call.WantsDeleted()));
  std::set<int> ids;
  for (const store::Version& referrer : referrers) ids.insert(referrer.id);
  return call.List({ids.begin(), ids.end()});
}

Body GetByProperties(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope name, call.Subject());
  std::vector<std::string> keys;
  std::vector<std::string> values;
  for (const auto& [key, value] : call.request.query) {
    if (key == "key" || key == "value") (key == "key" ? keys : values).push_back(value);
  }
  if (keys.size() != values.size()) return Refuse(Code::kBadRequest, "Each key needs a value");
  Json properties = Json::Object();
  for (size_t i = 0; i < keys.size(); ++i) properties.Set(keys[i], values[i]);
  return Spelt(call, FindByProperties(call.store, name, properties, call.WantsDeleted()));
}

Body PostVersion(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Offer offer, call.Offer());
  const Reply<store::Version> version = Register(call.Editor(), offer);
  WEIR_ASSIGN_OR_RETURN(const store::Store after, call.registry.Current());
  return Spelt({call.registry, call.request, after}, version);
}

Body PostLookUp(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Offer offer, call.Offer());
  return Spelt(call, LookUp(call.store, offer, call.WantsDeleted()));
}

Body Verdict(const Call& call, const Reply<std::vector<std::string>>& reasons) {
  WEIR_RETURN_IF_ERROR(reasons);
  Json verdict = Json::Object({{"is_compatible", reasons->empty()}});
  if (!reasons->empty() || call.request.QueryIsTrue("verbose")) {
    verdict.Add("messages", Json::Array({reasons->begin(), reasons->end()}));
  }
  return ToJson(verdict);
}

Body PostTest(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Offer offer, call.Offer());
  return Verdict(call, TestAgainstHistory(call.store, offer));
}

Body PostTestOfVersion(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> number, call.Version());
  WEIR_ASSIGN_OR_RETURN(const Offer offer, call.Offer());
  return Verdict(call, TestAgainstVersion(call.store, offer, number));
}

Body RemoveSubject(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope name, call.Subject());
  WEIR_ASSIGN_OR_RETURN(const std::vector<int> numbers,
                        DeleteSubject(call.Editor(), name, call.request.QueryIsTrue("permanent")));
  return ToJson(Json::Array({numbers.begin(), numbers.end()}));
}

Body RemoveVersion(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope name, call.Subject());
  WEIR_ASSIGN_OR_RETURN(const std::optional<int> number, call.Version());
  WEIR_ASSIGN_OR_RETURN(const int deleted, DeleteVersion(call.Editor(), name, number,
                                                         call.request.QueryIsTrue("permanent")));
  return std::to_string(deleted);
}

}  // namespace

// Deleting is an admin's, as changing the level is: either frees the next version of the mode.
std::vector<Endpoint> SubjectEndpoints() {
  using enum Role;
  return {
      {"GET", "/subjects", kViewer, GetSubjects},
      {"POST", "/subjects/{subject}", kViewer, PostLookUp},
      {"DELETE", "/subjects/{subject}", kAdmin, RemoveSubject},
      {"GET", "/subjects/{subject}/metadata", kViewer, GetByProperties},
      {"GET", "/subjects/{subject}/versions", kViewer, GetVersions},
      {"POST", "/subjects/{subject}/versions", kEditor, PostVersion},
      {"GET", "/subjects/{subject}/versions/{version}", kViewer, GetVersion},
      {"DELETE", "/subjects/{subject}/versions/{version}", kAdmin, RemoveVersion},
      {"GET", "/subjects/{subject}/versions/{version}/schema", kViewer, GetText},
      {"GET", "/subjects/{subject}/versions/{version}/referencedby", kViewer, GetReferrers},
      {"POST", "/compatibility/subjects/{subject}/versions", kViewer, PostTest},
      {"POST", "/compatibility/subjects/{subject}/versions/{version}", kViewer, PostTestOfVersion}};
}

}  // namespace weir::server::confluent
