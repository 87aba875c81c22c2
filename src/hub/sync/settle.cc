#include "hub/sync/settle.h"

#include <algorithm>
#include <set>

namespace weir::hub::sync {
namespace {

Result<std::optional<store::Subject>> SubjectNow(const store::Writer& writer, const Survey& survey,
                                                 const std::string& table) {
  WEIR_ASSIGN_OR_RETURN(const auto found,
                        writer.store().Candidates({survey.source.context(), table}));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

// Returns whether any setting has changed.
bool NoteSettled(store::Writer& writer, const Claim& claim, bool exists, store::Subject& subject) {
  const Json before = subject.settings;
  Json links = before[kSyncedFromKey].is_object() ? before[kSyncedFromKey] : Json::Object();
  for (const Link& link : claim.links) links.Set(link.Key(), link.latest.number);
  if (!claim.links.empty() && links != before[kSyncedFromKey]) {
    writer.SetSetting(subject, kSyncedFromKey, std::move(links));
  }
  // The source's side has won, and there is no new version to say so.
  if (!exists && claim.has_proposal()) {
    Json record = MembersExcept(before[kDiscoveryKey], {"digest"});
    record.Set("version", subject.Latest());
    writer.SetSetting(subject, kDiscoveryKey, std::move(record));
  }
  if (exists && claim.base > 0 && subject.Has(store::kDeletedVersions, subject.Latest())) {
    std::vector<Json> deleted = before[store::kDeletedVersions].items();
    std::erase(deleted, Json(subject.Latest()));
    writer.SetSetting(subject, store::kDeletedVersions, Json::Array(std::move(deleted)));
  }
  return subject.settings != before;
}

}  // namespace

Result<Discovery> RecordSettlement(store::Writer& writer, const Settlement& settlement) {
  // A version that was added during the sync must not be buried.
  Survey settled = settlement.settled;
  std::map<std::string, Claim> claims;
  for (const auto& [table, claim] : settlement.claims) {
    WEIR_ASSIGN_OR_RETURN(const auto subject, SubjectNow(writer, settled, table));
    if (subject ? claim.own && claim.own->number == subject->Latest() : !claim.own) {
      claims.emplace(table, claim);
    } else {
      settled.unread.push_back({table, "Git changed during the sync; sync again"});
    }
  }
  std::erase_if(settled.objects,
                [&](const auto& o) { return !claims.contains(connectors::SubjectOf(o.name)); });
  std::erase_if(settled.gone, [&](const std::string& table) { return !claims.contains(table); });

  WEIR_ASSIGN_OR_RETURN(Discovery done, RecordSurvey(writer, settled, {.adopts = true}));
  std::set<std::string> existing;
  for (const auto& object : settled.objects) existing.insert(connectors::SubjectOf(object.name));
  for (const auto& [table, claim] : claims) {
    auto found = std::ranges::find(done.objects, table, &Discovered::name);
    if (found != done.objects.end() && found->outcome == Discovered::Outcome::kFailed) continue;
    WEIR_ASSIGN_OR_RETURN(auto subject, SubjectNow(writer, settled, table));
    if (!subject) continue;
    if (found == done.objects.end()) {
      found = done.objects.insert(
          found, {.subject = subject->DisplayName(), .version = subject->Latest(), .name = table});
    }
    if (const Status clean = writer.RequireClean(*subject); !clean) {
      found->outcome = Discovered::Outcome::kFailed;
      found->detail = clean.error().message;
    } else if (NoteSettled(writer, claim, existing.contains(table), *subject) &&
               found->outcome == Discovered::Outcome::kUnchanged) {
      found->outcome = Discovered::Outcome::kUpdated;
    }
  }
  WEIR_ASSIGN_OR_RETURN(Discovery pulled, RecordSurvey(writer, settlement.pulled));
  std::ranges::move(pulled.objects, std::back_inserter(done.objects));
  return done;
}

}  // namespace weir::hub::sync
