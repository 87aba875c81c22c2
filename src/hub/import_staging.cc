#include "hub/import_staging.h"

#include <algorithm>
#include <ctime>

#include "hub/deploy/inventory.h"
#include "hub/deploy/order.h"
#include "hub/deploy/parse_entry.h"
#include "hub/register_version.h"
#include "store/layout.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

using registry::Entry;
using registry::Key;
using registry::SubjectName;
using Outcome = ImportedVersion::Outcome;

// In subject.json: the registry that the subject came from, and its level there at the last import.
constexpr std::string_view kImportedFrom = "importedFrom";

Status CheckName(const SubjectName& name) {
  if (name.context == store::kDefaultContext) {
    return Invalid("its context would be taken for the default one; import with a context");
  }
  const store::Reference wanted = ReferenceTo(name);
  return store::ParseSubjectName(store::ToString(wanted)).transform([](const auto&) {});
}

class Stager {
 public:
  Stager(store::Writer& writer, const RegistrySource& source, const RegistryCopy& copy,
         RegistryImport& done)
      : writer_(writer),
        source_(source),
        copy_(copy),
        done_(done),
        contexts_(source.settings.context) {}

  Status Run() {
    for (const Entry* entry : InOrderOfNeed(copy_.entries)) {
      ImportedVersion version{contexts_.ToStore(entry->key.subject).ToText(), entry->key.version,
                              entry->id};
      WEIR_RETURN_IF_ERROR(Take(*entry, version));
      if (version.outcome >= Outcome::kClash) failed_.emplace(entry->key, version.outcome);
      done_.versions.push_back(std::move(version));
    }
    return {};
  }

 private:
  Status Take(const Entry& entry, ImportedVersion& version) {
    const auto refuse = [&](Outcome outcome, std::string detail) {
      version.outcome = outcome;
      version.detail = std::move(detail);
      return Status();
    };
    for (const auto& [name, target] : entry.references) {
      if (const auto failed = failed_.find(target); failed != failed_.end()) {
        return refuse(failed->second,
                      Format("it refers to {}, which cannot be imported", target.ToText()));
      }
    }
    Result<Candidate> candidate = CandidateOf(entry);
    if (!candidate) return refuse(Outcome::kUnreadable, candidate.error().message);

    WEIR_ASSIGN_OR_RETURN(store::Subject * subject, SubjectOf(entry.key.subject));
    Result<Registration> staged = StageVersion(writer_, *subject, *std::move(candidate));
    if (!staged && staged.error().kind == ErrorKind::kIo) return std::unexpected(staged.error());
    if (!staged) {
      const bool clashes = staged.error().kind == ErrorKind::kConflict;
      return refuse(clashes ? Outcome::kClash : Outcome::kUnreadable, staged.error().message);
    }
    *subject = std::move(staged->subject);
    const bool is_new = staged->action == Registration::Action::kAdded;
    if (is_new) version.outcome = Outcome::kAdded;
    // That a second registry has deleted its copy says nothing about ours.
    if (entry.deleted && (is_new || IsOurs(*subject)) && FlagDeleted(*subject, version.version) &&
        !is_new) {
      version.outcome = Outcome::kDeleted;
    }
    return {};
  }

  Result<Candidate> CandidateOf(const Entry& entry) const {
    WEIR_RETURN_IF_ERROR(CheckName(contexts_.ToStore(entry.key.subject)));
    if (!ParseMode(copy_.levels.at(entry.key.subject)))
      return Invalid("its compatibility level is unknown");
    if (const Entry& first = copy_.entries.lower_bound({entry.key.subject, 0})->second;
        first.type != entry.type) {
      return Invalid("it is of another type than version {}, and a subject holds one format",
                     first.key.version);
    }
    const Json origin = Json::Object({{"provider", "registry"},
                                      {"location", source_.location},
                                      {"importedAt", store::Timestamp(std::time(nullptr))}});
    Candidate candidate{.kind = Candidate::Kind::kImport,
                        .metadata = Json::Object({{"sourceInfo", origin}}),
                        .number = entry.key.version,
                        .id = entry.id};
    if (!entry.metadata.is_null()) candidate.metadata.Set(kRegistryMetadata, entry.metadata);
    if (!entry.rule_set.is_null()) candidate.metadata.Set(kRegistryRuleSet, entry.rule_set);
    WEIR_ASSIGN_OR_RETURN(ParsedEntry parsed, ParseSchemaOf(entry, copy_.entries));
    candidate.document = std::move(parsed.document);
    for (const auto& [name, target] : parsed.references) {
      candidate.dependencies.push_back(
          {name, ReferenceTo(Key{contexts_.ToStore(target.subject), target.version})});
    }
    return candidate;
  }

  // A new subject is made anew until it has a version, since another may take its folder meanwhile.
  Result<store::Subject*> SubjectOf(const SubjectName& name) {
    store::Subject& subject = subjects_[name];
    if (!subject.versions.empty()) return &subject;
    const store::Reference wanted = ReferenceTo(contexts_.ToStore(name));
    WEIR_ASSIGN_OR_RETURN(const auto stored, writer_.store().Candidates(wanted));
    WEIR_ASSIGN_OR_RETURN(subject, stored.empty()
                                       ? writer_.NewSubject(std::string(store::kKafka),
                                                            *wanted.context, wanted.subject)
                                       : stored.front());
    WEIR_RETURN_IF_ERROR(writer_.RequireClean(subject));
    TakeLevel(subject, std::string(ModeName(*ParseMode(copy_.levels.at(name)))));
    return &subject;
  }

  bool IsOurs(const store::Subject& subject) const {
    return subject.settings[kImportedFrom]["location"].text() == source_.location;
  }

  // A level that was changed in Git stays, until the registry's changes too.
  void TakeLevel(store::Subject& subject, const std::string& level) {
    const bool is_new = subject.versions.empty();
    if (!is_new && !IsOurs(subject)) {
      if (level == subject.mode) return;
      done_.warnings.push_back(Format("{} stays {}, and is {} in the registry",
                                      subject.DisplayName(), subject.mode, level));
      return;
    }
    if (subject.settings[kImportedFrom][store::kModeKey].text() == level) return;
    if (!is_new) done_.new_modes.push_back(subject.DisplayName());
    subject.mode = level;
    writer_.SetSetting(subject, store::kModeKey, level);
    writer_.SetSetting(
        subject, kImportedFrom,
        Json::Object({{"location", source_.location}, {std::string(store::kModeKey), level}}));
  }

  // Says whether that is new.
  bool FlagDeleted(store::Subject& subject, int number) {
    if (subject.Has(store::kDeletedVersions, number)) return false;
    std::vector<Json> numbers = subject.settings[store::kDeletedVersions].items();
    numbers.emplace_back(number);
    std::ranges::sort(numbers, {}, &Json::AsInt);
    writer_.SetSetting(subject, store::kDeletedVersions, Json::Array(std::move(numbers)));
    return true;
  }

  store::Writer& writer_;
  const RegistrySource& source_;
  const RegistryCopy& copy_;
  RegistryImport& done_;
  ContextMap contexts_;
  std::map<SubjectName, store::Subject> subjects_;  // by the registry's name
  std::map<Key, Outcome> failed_;
};

}  // namespace

Status StageRegistry(store::Writer& writer, const RegistrySource& source, const RegistryCopy& copy,
                     RegistryImport& done) {
  return Stager(writer, source, copy, done).Run();
}

}  // namespace weir::hub
