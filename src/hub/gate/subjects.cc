#include "hub/gate/subjects.h"

#include <algorithm>

#include "base/text.h"
#include "hub/gate/impact.h"
#include "hub/gate/metadata.h"
#include "hub/gate/versions.h"
#include "policy/conventions.h"
#include "policy/retention.h"
#include "store/layout.h"

namespace weir::hub::gate {
namespace {

using enum policy::GateRule;
using store::Subject;

std::string SettingsFile(const std::string& folder) {
  return Format("{}/{}", folder, store::kSubjectFile);
}

bool IsInItsFolder(const Subject& subject) {
  std::string_view rest = subject.folder;
  rest.remove_prefix(store::kSchemaRoot.size());
  for (const std::string& name :
       store::SubjectFolders(subject.platform, subject.context, subject.name)) {
    if (rest.empty()) return false;
    const std::string_view segment = rest.substr(1, rest.find('/', 1) - 1);
    if (segment != store::EncodeSegment(name) && segment != store::HashedSegment(name, name) &&
        segment != store::HashedSegment(name, store::ToString({subject.context, subject.name}))) {
      return false;
    }
    rest.remove_prefix(segment.size() + 1);
  }
  return rest.empty();
}

// The versions that the change adds. Whatever else it does to versions is objected to.
Result<std::vector<int>> NewVersions(Hearing& hearing, const std::string& folder,
                                     const SubjectFiles& files,
                                     const std::optional<Subject>& released) {
  std::vector<int> added;
  for (const auto& [number, changes] : files.versions) {
    if (!released || number > released->versions.back()) {
      WEIR_ASSIGN_OR_RETURN(const bool exists, HasVersion(hearing.change.proposed, folder, number));
      if (exists) added.push_back(number);
      continue;
    }
    const Place place = Place::Of(*released, number, changes.back().path);
    WEIR_ASSIGN_OR_RETURN(const bool was_released, HasVersion(hearing.change.fork, folder, number));
    if (!was_released) {
      hearing.clashing.insert(store::ToString({released->context, released->name, number}));
      hearing.Object(place, kVersionClash,
                     Format("The base is at v{}; run 'weir check --fix' to renumber the branch's.",
                            released->versions.back()));
      continue;
    }
    for (const store::FileChange& file : changes) {
      hearing.Object(place.At(file.path), kVersionChanged,
                     "A released version never changes. Restore it, and add a new one or edit "
                     "subject.json.");
    }
  }
  return added;
}

class SubjectJudge {
 public:
  SubjectJudge(Hearing& hearing, const Subject& subject, const std::optional<Subject>& released)
      : hearing_(hearing),
        subject_(subject),
        released_(released),
        place_(Place::Of(released.value_or(subject), 0, SettingsFile(subject.folder))),
        policies_(hearing.PoliciesFor(place_)),
        versions_(hearing, subject) {}

  Status Settings() {
    hearing_.Object(place_, JudgeKeys(subject_.settings));
    if (!released_) return Newcomer();
    if (IdentityOf(subject_, 0) != IdentityOf(*released_, 0)) {
      hearing_.Object(place_, kSubjectRenamed,
                      "A subject keeps its name, context and platform; add another instead.");
    }
    if (!EqualsIgnoringCase(subject_.mode, released_->mode)) {
      hearing_.Object(place_, kModeChanged,
                      Format("Its mode goes from {} to {}; {} judges this change.", released_->mode,
                             subject_.mode, released_->mode),
                      subject_.settings["compatibilityMode"].line());
    }
    std::vector<int> retired = released_->LiveVersions();
    for (const int live : subject_.LiveVersions()) std::erase(retired, live);
    if (retired.empty()) return {};
    if (subject_.LiveVersions().empty()) NoteLostSubject(hearing_, place_);
    for (const int due : Due(History(subject_.versions.back() + 1))) std::erase(retired, due);
    if (!retired.empty()) {
      hearing_.Object(place_, kVersionRetired,
                      Format("Once this is merged, no new version answers to {}.",
                             policy::ListVersions(retired)));
    }
    return {};
  }

  Status AllVersions(const std::vector<int>& added) {
    for (const int number : subject_.versions) {
      if (std::ranges::binary_search(added, number)) {
        WEIR_RETURN_IF_ERROR(versions_.JudgeNew(number, History(number), released_));
      } else if (hearing_.options.whole_store) {
        WEIR_RETURN_IF_ERROR(versions_.JudgeReleased(number));
      }
    }
    return {};
  }

  Status Latest(Contracts& contracts, bool is_new) {
    const std::vector<int> live = subject_.LiveVersions();
    if (live.empty()) return {};
    WEIR_ASSIGN_OR_RETURN(const Parsed* latest, versions_.Open(live.back()));
    if (latest == nullptr) return {};
    const Schema& schema = latest->document.schema;
    const bool afresh = hearing_.options.whole_store;
    if (is_new || afresh) WEIR_RETURN_IF_ERROR(contracts.JudgeFit(subject_, schema));
    if (policies_.empty()) return {};

    WEIR_ASSIGN_OR_RETURN(const Parsed* before, released_ && !afresh
                                                    ? versions_.Open(released_->versions.back())
                                                    : nullptr);
    WEIR_ASSIGN_OR_RETURN(const auto protected_paths, contracts.ProtectedPaths(subject_));
    const Place place{place_.governed, place_.label, latest->version.number, latest->version.path};
    for (const Policy* policy : policies_) {
      if (!released_ || afresh)
        hearing_.Object(place_, policy::JudgeSubjectName(*policy, subject_.name));
      hearing_.Object(place.At(place_.file), policy::JudgeMetadata(*policy, latest->version));
      hearing_.Object(
          place, policy::JudgeFieldNames(*policy, schema,
                                         before != nullptr ? &before->document.schema : nullptr));
      hearing_.Object(place, policy::JudgePii(*policy, latest->version, schema, protected_paths));
    }
    if (const std::vector<int> due = Due(live); !due.empty()) {
      const Policy& keeper = **std::ranges::find_if(
          policies_, [](const Policy* policy) { return policy->retention.has_value(); });
      hearing_.Object(place_, policy::Object(keeper, kRetentionDue,
                                             Format("It is time to archive {}; run 'weir archive'.",
                                                    policy::ListVersions(due))));
    }
    return {};
  }

 private:
  // Each of these could otherwise be a way around the mode or a policy of the name.
  Status Newcomer() {
    const auto misplaced = [&](const std::string& why) {
      hearing_.Object(place_, kSubjectMisplaced, why);
      return Status();
    };
    const std::string name = store::ToString({subject_.context, subject_.name});
    if (const auto parsed = store::ParseSubjectName(name); !parsed) {
      return misplaced(Format("That cannot be a subject: {}.", parsed.error().message));
    }
    if (!IsInItsFolder(subject_)) {
      return misplaced(Format("This is not the folder of {} on {}; 'weir add' finds it.", name,
                              subject_.platform));
    }
    // Where the change holds two of one name, this fails and says which.
    const auto namesakes = hearing_.change.proposed.Candidates({subject_.context, subject_.name});
    if (!namesakes && namesakes.error().message.contains(subject_.folder + ' ')) {
      return misplaced(namesakes.error().message + '.');
    }
    if (namesakes && namesakes->size() > 1) return misplaced("Another folder holds this subject.");
    WEIR_ASSIGN_OR_RETURN(const Parsed* first, versions_.Open(subject_.versions.front()));
    if (first == nullptr) return {};
    const std::string& format = first->version.format;
    const bool is_kafka = subject_.platform == store::kKafka;
    if (format == "iceberg" || format == "spark") return {};
    if (format != "avro" && format != "protobuf" && format != "jsonschema") {
      return is_kafka ? misplaced(Format("Kafka has no schemas in {}.", format)) : Status();
    }
    const bool is_discovered =
        subject_.settings["discovery"].is_object() && subject_.context != store::kDefaultContext;
    if (is_kafka || is_discovered) return {};
    return misplaced(Format("A schema in {} belongs to the platform kafka.", format));
  }

  // The flags are the base's, so that a branch cannot retire what it would break.
  std::vector<int> History(int before) const {
    std::vector<int> history = released_ ? released_->LiveVersions() : std::vector<int>();
    for (const int number : subject_.versions) {
      if (!released_ || number > released_->versions.back()) history.push_back(number);
    }
    std::erase_if(history, [&](int number) {
      return number >= before || !std::ranges::binary_search(subject_.versions, number);
    });
    return history;
  }

  // A version that cannot be read has an objection of its own.
  std::vector<int> Due(std::vector<int> live) const {
    return policy::DueForArchive(policies_, hearing_.change.proposed, subject_, std::move(live),
                                 hearing_.options.now)
        .value_or(std::vector<int>());
  }

  Hearing& hearing_;
  const Subject& subject_;
  const std::optional<Subject>& released_;
  const Place place_;
  const std::vector<const Policy*> policies_;
  Versions versions_;
};

}  // namespace

Status JudgeSubject(Hearing& hearing, Contracts& contracts, const std::string& folder,
                    const SubjectFiles& files) {
  Result<Subject> in_base = hearing.change.base.SubjectAt(folder);
  if (!in_base && in_base.error().kind == ErrorKind::kIo) return std::unexpected(in_base.error());
  std::optional<Subject> released;
  if (in_base && !in_base->versions.empty()) released = *std::move(in_base);
  const Place place = released ? Place::Of(*released, 0, SettingsFile(folder))
                               : Place{.file = SettingsFile(folder)};
  WEIR_ASSIGN_OR_RETURN(const std::vector<int> added,
                        NewVersions(hearing, folder, files, released));
  if (files.settings) hearing.Clashes(place, *files.settings);

  const Result<Subject> subject = hearing.change.proposed.SubjectAt(folder);
  if (!subject && subject.error().kind != ErrorKind::kNotFound) {
    return hearing.Object(place, kMetadataInvalid, subject.error());
  }
  if (!subject && (released || !added.empty() || !files.settings)) {
    hearing.Object(place, kVersionIncomplete,
                   released ? "A released subject keeps its subject.json."
                            : "The subject has no subject.json; 'weir check --fix' completes it.");
  }
  if (!subject || subject->versions.empty()) return {};

  SubjectJudge judge(hearing, *subject, released);
  if (files.settings || !released || hearing.options.whole_store) {
    WEIR_RETURN_IF_ERROR(judge.Settings());
  }
  WEIR_RETURN_IF_ERROR(judge.AllVersions(added));
  return judge.Latest(contracts, !added.empty());
}

}  // namespace weir::hub::gate
