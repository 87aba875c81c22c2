#include "hub/confluent/lookups.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "hub/register_version.h"
#include "store/layout.h"

namespace weir::hub::confluent {
namespace {

constexpr size_t kGuidDigits = 32;

bool Shows(const store::Subject& subject, int number, Deleted deleted) {
  if (subject.platform != store::kKafka || subject.Has(store::kPurgedVersions, number))
    return false;
  return deleted == Deleted::kShown ||
         subject.Has(store::kDeletedVersions, number) == (deleted == Deleted::kOnly);
}

std::vector<store::Version> Shown(std::vector<store::Version> versions, Deleted deleted) {
  std::erase_if(versions,
                [&](const auto& one) { return !Shows(one.subject, one.number, deleted); });
  return versions;
}

std::unexpected<Refusal> NoSchema(int id) {
  return Refuse(Code::kNoSchema, "Schema {} not found", id);
}

Reply<store::IdRecord> RecordOf(const store::Store& store, int id, const std::string& context) {
  Result<store::IdRecord> record = store.FindId(id, context);
  if (!record && record.error().kind == ErrorKind::kNotFound) return NoSchema(id);
  return record;
}

}  // namespace

std::vector<int> VersionsOf(const store::Subject& subject, Deleted deleted) {
  std::vector<int> numbers = subject.versions;
  std::erase_if(numbers, [&](int number) { return !Shows(subject, number, deleted); });
  return numbers;
}

Reply<std::optional<store::Subject>> SubjectIfAny(const store::Store& store,
                                                  const store::Scope& name) {
  WEIR_ASSIGN_OR_RETURN(auto found, store.Candidates({name.context, name.subject}));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

Reply<store::Subject> FindSubject(const store::Store& store, const store::Scope& name,
                                  Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(auto subject, SubjectIfAny(store, name));
  if (subject && !VersionsOf(*subject, deleted).empty()) return *std::move(subject);
  return Refuse(Code::kNoSubject, "Subject '{}' not found.", ScopeName(name));
}

Reply<store::Version> FindVersion(const store::Store& store, const store::Scope& name,
                                  std::optional<int> number, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(const store::Subject subject, FindSubject(store, name, deleted));
  const std::vector<int> numbers = VersionsOf(subject, deleted);
  if (number && !std::ranges::contains(numbers, *number)) {
    return Refuse(Code::kNoVersion, "Version {} not found.", *number);
  }
  return store.Read(subject, number.value_or(numbers.back()));
}

Reply<store::Version> FindByProperties(const store::Store& store, const store::Scope& name,
                                       const Json& properties, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(const store::Subject subject, FindSubject(store, name, deleted));
  const std::vector<int> numbers = VersionsOf(subject, deleted);
  for (const int number : std::views::reverse(numbers)) {
    WEIR_ASSIGN_OR_RETURN(store::Version version, store.Read(subject, number));
    const Json& own = version.metadata[kRegistryMetadata]["properties"];
    const auto has = [&](const Json::Member& wanted) { return own[wanted.key] == wanted.value; };
    if (std::ranges::all_of(properties.members(), has)) return version;
  }
  return Refuse(Code::kNoSchema, "Schema not found");
}

Reply<std::vector<store::Subject>> ListSubjects(const store::Store& store,
                                                const store::Scope& prefix, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(std::vector<store::Subject> subjects, store.Subjects());
  std::erase_if(subjects, [&](const store::Subject& subject) {
    return subject.context != prefix.context.value_or(subject.context) ||
           !subject.name.starts_with(prefix.subject) || VersionsOf(subject, deleted).empty();
  });
  std::ranges::sort(subjects, {}, [](const auto& subject) { return SubjectName(subject); });
  return subjects;
}

Reply<std::vector<std::string>> ListContexts(const store::Store& store) {
  WEIR_ASSIGN_OR_RETURN(const auto subjects, ListSubjects(store, {}, Deleted::kShown));
  std::set<std::string> names = {ContextName(store::kDefaultContext)};
  for (const store::Subject& subject : subjects) names.insert(ContextName(subject.context));
  return std::vector(names.begin(), names.end());
}

Reply<store::Version> FindById(const store::Store& store, int id, const std::string& context) {
  WEIR_ASSIGN_OR_RETURN(const store::IdRecord record, RecordOf(store, id, context));
  WEIR_ASSIGN_OR_RETURN(store::Version first, store.Resolve(record.holder));
  if (first.id == id && Shows(first.subject, first.number, Deleted::kShown)) return first;
  WEIR_ASSIGN_OR_RETURN(auto holders, store.Holders(record));
  holders = Shown(std::move(holders), Deleted::kShown);
  if (holders.empty()) return NoSchema(id);
  return std::move(holders.front());
}

Reply<std::vector<store::Version>> FindHolders(const store::Store& store, int id,
                                               const std::string& context, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(const store::IdRecord record, RecordOf(store, id, context));
  WEIR_ASSIGN_OR_RETURN(auto holders, store.Holders(record));
  holders = Shown(std::move(holders), Deleted::kShown);
  if (holders.empty()) return NoSchema(id);
  std::erase_if(holders, [&](const auto& holder) { return holder.subject.context != context; });
  return Shown(std::move(holders), deleted);
}

Reply<std::vector<store::Version>> FindReferrers(const store::Store& store,
                                                 const store::Subject& subject, int number,
                                                 Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(auto referrers, store.Referrers({subject.context, subject.name, number}));
  return Shown(std::move(referrers), deleted);
}

Reply<std::string> GuidOf(const store::Store& store, const store::Version& version) {
  WEIR_ASSIGN_OR_RETURN(const auto record, store.FindId(version.id, version.subject.context));
  std::string guid = record.hash;
  guid.resize(kGuidDigits, '0');
  for (const size_t dash : {8, 13, 18, 23}) guid.insert(dash, "-");
  return guid;
}

Reply<std::vector<store::Version>> FindByGuid(const store::Store& store, std::string_view guid) {
  std::string digits = ToLower(guid);
  std::erase(digits, '-');
  std::vector<store::Version> versions;
  WEIR_ASSIGN_OR_RETURN(const auto records, store.IdsOf(digits));
  for (const store::IdRecord& record : records) {
    WEIR_ASSIGN_OR_RETURN(auto holders, store.Holders(record));
    std::ranges::move(Shown(std::move(holders), Deleted::kShown), std::back_inserter(versions));
  }
  if (versions.empty()) return Refuse(Code::kNoSchema, "Schema {} not found", guid);
  return versions;
}

}  // namespace weir::hub::confluent
