#include "hub/sync/claims.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace weir::hub::sync {
namespace {

using Claims = std::map<std::string, Claim>;

int StoredNumber(const Json& number, const store::Subject& subject) {
  const auto version = static_cast<int>(number.AsInt().value_or(0));
  return std::ranges::contains(subject.versions, version) ? version : 0;
}

Status AddLinks(const store::Store& store, const Survey& survey, Claims& claims) {
  std::set<std::string> live;
  for (const auto& object : survey.objects) live.insert(connectors::SubjectOf(object.name));
  const std::string context = survey.source.context();
  WEIR_ASSIGN_OR_RETURN(const auto subjects, store.Subjects());
  for (const store::Subject& subject : subjects) {
    const std::vector<int> versions = subject.LiveVersions();
    if (versions.empty()) continue;
    WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(subject, versions.back()));
    std::set<std::string> tables;
    for (const Json& target : latest.metadata["deploymentTargets"]["unityTables"].items()) {
      if (target["context"].is_string() && target["context"].text() != context) continue;
      const std::string& name = target.is_object() ? target["name"].text() : target.text();
      tables.insert(live.contains(name) || survey.stored.contains(name) ? name : ToLower(name));
    }
    if (subject.context == context) tables.erase(subject.name);
    for (const std::string& table : tables) {
      Claim& claim = claims[table];
      Link& link = claim.links.emplace_back(latest);
      if (!claim.own) continue;
      link.synced = StoredNumber(claim.own->subject.settings[kSyncedFromKey][link.Key()], subject);
    }
  }
  return {};
}

}  // namespace

std::string Link::Key() const {
  return store::ToString({latest.subject.context, latest.subject.name});
}

bool Claim::has_proposal() const {
  return own && own->number != base && !own->IsImported() && !is_deleted() &&
         !own->subject.Has(store::kArchivedVersions, own->number);
}

bool Claim::is_deleted() const {
  return own && own->subject.Has(store::kDeletedVersions, own->number);
}

Result<Claims> PendingClaims(const store::Store& store, const Survey& survey,
                             const Selection& selection) {
  Claims claims;
  for (const auto& [name, subject] : survey.stored) {
    Claim& claim = claims[name];
    WEIR_ASSIGN_OR_RETURN(claim.own, store.Read(subject, subject.Latest()));
    claim.base = StoredNumber(subject.settings[kDiscoveryKey]["version"], subject);
  }
  WEIR_RETURN_IF_ERROR(AddLinks(store, survey, claims));
  std::erase_if(claims, [&](const auto& entry) {
    const auto& [name, claim] = entry;
    const bool is_anothers = claim.own && claim.own->subject.settings[kDiscoveryKey].is_object() &&
                             !survey.Owns(claim.own->subject);
    const bool is_pending = claim.has_proposal() || (claim.is_deleted() && claim.base > 0) ||
                            std::ranges::any_of(claim.links, &Link::is_pending);
    return is_anothers || !is_pending || !selection.Has(name);
  });
  return claims;
}

}  // namespace weir::hub::sync
