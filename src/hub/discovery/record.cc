#include "hub/discovery/record.h"

#include <algorithm>
#include <ctime>
#include <set>

#include "base/encodings.h"
#include "compare/documents.h"
#include "connectors/common/table_files.h"
#include "hub/discovery/notes.h"
#include "hub/stored_imports.h"
#include "store/layout.h"
#include "store/metadata.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

using connectors::SourceObject;
using Fate = Discovered::Outcome;

// What makes a new version even if the schema is the same. A table that is made anew each night has
// another id and location each time, so those do not.
Json FactsOf(const SourceObject& object) {
  Json facts = object.details;
  facts.Set("tableType", TextOrNull(object.table_type));
  facts.Set("tableFormat", TextOrNull(object.table_format));
  facts.Set("inferred", object.inferred);
  return facts;
}

Json SourceInfoOf(const SourceObject& object, const Survey& survey) {
  Json info = FactsOf(object);
  const connectors::Name& name = object.name;
  if (store::HoldsTables(survey.source.type().platform)) {
    const size_t catalogs = name.size() > 2 ? 1 : 0;
    const connectors::Name between(name.begin() + static_cast<int>(catalogs), name.end() - 1);
    info.Set("catalog", catalogs > 0 ? Json(name.front()) : Json());
    info.Set("schema",
             between.size() == 1 ? between[0] : TextOrNull(connectors::SubjectOf(between)));
    info.Set("table", name.back());
  }
  info.Set("location", TextOrNull(MendUtf8(connectors::WithoutPassword(object.location))));
  info.Set("provider", survey.source.type().name);
  info.Set("importedAt", store::Timestamp(std::time(nullptr)));
  info.Set("lastModified",
           object.modified_ms ? store::Timestamp(*object.modified_ms / 1000) : Json());
  info.Set("tableId", TextOrNull(object.id));
  return info;
}

// Lets a rescan pass over a table without parsing it.
std::string DigestOf(const SourceObject& object, const std::vector<store::Dependency>& imports) {
  constexpr size_t kDigits = 32;
  std::string all =
      Format("{}\n{}\n{}", FormatName(object.format), ToJson(FactsOf(object)), StoredText(object));
  for (const store::Dependency& import : imports) all += '\n' + store::ToString(import.target);
  return store::Sha256(all).substr(0, kDigits);
}

// One object's way into the store.
class ObjectRecorder {
 public:
  ObjectRecorder(store::Writer& writer, const Survey& survey, const RecordOptions& options,
                 const SourceObject& object, store::Subject subject, Discovered& result)
      : writer_(writer),
        survey_(survey),
        options_(options),
        object_(object),
        subject_(std::move(subject)),
        record_(subject_.settings[kDiscoveryKey]),
        notes_(NotesOf(object, subject_.context, record_["notes"])),
        result_(result) {}

  Status Record(std::vector<store::Dependency> imports) {
    digest_ = DigestOf(object_, imports);
    if (record_.is_object() && !survey_.Owns(subject_) && !options_.adopts) {
      return Conflict(
          Format("it was imported from {}; give this source a context of its own, or add --adopt",
                 record_[record_["source"].is_null() ? "origin" : "source"].text()));
    }
    const int base = static_cast<int>(record_["version"].AsInt().value_or(0));
    if (base > 0 && base == subject_.Latest() && digest_ == record_["digest"].text()) {
      return Annotate(base);
    }
    WEIR_ASSIGN_OR_RETURN(Candidate candidate, Parse(object_, std::move(imports)));
    if (subject_.versions.empty()) {
      WEIR_RETURN_IF_ERROR(AppendHistory());
      return Append(std::move(candidate), Json::Object(), Fate::kAdded);
    }

    const store::Store& store = writer_.store();
    WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(subject_, subject_.Latest()));
    WEIR_ASSIGN_OR_RETURN(const bool is_latest, IsRecordedIn(latest, candidate));
    if (is_latest) return Annotate(latest.number);
    WEIR_ASSIGN_OR_RETURN(const Document stored, ReadStored(store, latest));
    WEIR_ASSIGN_OR_RETURN(result_.differences, Differences(stored, candidate.document));
    const bool is_proposal = latest.number != base && !latest.IsImported();
    // A proposal may change only comments or tags, which are no differences.
    const bool has_arrived = result_.differences.empty() && digest_ != record_["digest"].text();
    if (!is_proposal || has_arrived || options_.adopts) {
      return Append(std::move(candidate), latest.metadata, Fate::kChanged);
    }
    return LeaveProposal(latest.number, base, candidate);
  }

 private:
  Status Conflict(std::string detail) {
    result_.outcome = Fate::kConflict;
    result_.detail = std::move(detail);
    return {};
  }

  // Recording the source now would bury what someone means it to become.
  Status LeaveProposal(int proposed, int base, const Candidate& candidate) {
    bool is_base = false;
    if (std::ranges::contains(subject_.versions, base)) {
      WEIR_ASSIGN_OR_RETURN(const store::Version last, writer_.store().Read(subject_, base));
      WEIR_ASSIGN_OR_RETURN(const Document seen, ReadStored(writer_.store(), last));
      WEIR_ASSIGN_OR_RETURN(const auto since, Differences(seen, candidate.document));
      is_base = since.empty();
    }
    if (!is_base) {
      return Conflict(Format(
          "v{} was added in Git, and the source has changed too; --adopt takes the source's side",
          proposed));
    }
    result_.outcome = Fate::kAhead;
    result_.version = base;
    result_.detail = Format("v{} has not reached the source yet", proposed);
    return {};
  }

  Result<Candidate> Parse(const SourceObject& object,
                          std::vector<store::Dependency> imports) const {
    Candidate candidate{.kind = Candidate::Kind::kDiscovery,
                        .mode = options_.mode,
                        .dependencies = std::move(imports)};
    if (!candidate.mode && subject_.versions.empty()) candidate.mode = ParseMode(object.mode);
    StoredImports stored(writer_.store());
    stored.Admit({.subject = subject_, .dependencies = candidate.dependencies});
    WEIR_ASSIGN_OR_RETURN(candidate.document, ParseObject(object, &stored));
    return candidate;
  }

  Result<bool> IsRecordedIn(const store::Version& version, const Candidate& candidate) const {
    const Json facts = FactsOf(object_);
    const Json& info = version.metadata["sourceInfo"];
    const auto agrees = [&](const Json::Member& fact) { return info[fact.key] == fact.value; };
    const bool has_facts = version.IsImported() || subject_.platform == store::kUnityCatalog;
    if (has_facts && !std::ranges::all_of(facts.members(), agrees)) return false;
    return HasContent(writer_.store(), version, candidate);
  }

  Json NewRecord(int version) const {
    const std::string& name = survey_.source.name;
    return Json::Object({{"source", name.empty() ? record_["source"] : Json(name)},
                         {"origin", survey_.origin},
                         {"version", version},
                         {"digest", digest_},
                         {"notes", notes_}});
  }

  // The schema is `version`'s, so only subject.json can change.
  Status Annotate(int version) {
    result_.version = version;
    const Json record = NewRecord(version);
    if (MembersExcept(record, {"digest"}) == MembersExcept(record_, {"digest"})) return {};
    WEIR_RETURN_IF_ERROR(writer_.RequireClean(subject_));
    WEIR_ASSIGN_OR_RETURN(const store::Version latest, writer_.store().Read(subject_, version));
    const Json merged = MergeNotes(latest.metadata, record_["notes"], notes_);
    for (const auto& [key, value] : merged.members()) {
      if (value != latest.metadata[key]) writer_.SetSetting(subject_, key, value);
    }
    writer_.SetSetting(subject_, kDiscoveryKey, record);
    result_.outcome = Fate::kUpdated;
    if (!record_["droppedAt"].is_null()) result_.detail = "it is back";
    return {};
  }

  // All are parsed first, so that none is stored unless all can be.
  Status AppendHistory() {
    std::vector<Candidate> earlier;
    for (const std::string& text : object_.history) {
      const SourceObject version{
          .name = object_.name, .format = object_.format, .text = text, .mode = object_.mode};
      WEIR_ASSIGN_OR_RETURN(earlier.emplace_back(), In("an earlier version", Parse(version, {})));
    }
    for (Candidate& candidate : earlier) {
      WEIR_RETURN_IF_ERROR(Append(std::move(candidate), Json::Object(), Fate::kAdded));
    }
    return {};
  }

  Status Append(Candidate candidate, const Json& current, Fate outcome) {
    const Json merged = MergeNotes(current, record_["notes"], notes_);
    candidate.metadata = merged;
    // An approval is of one version.
    if (merged["governance"].is_object()) {
      candidate.metadata.Set("governance",
                             MembersExcept(merged["governance"], {"approvedBy", "approvalDate"}));
    }
    candidate.metadata.Set("sourceInfo", SourceInfoOf(object_, survey_));
    WEIR_ASSIGN_OR_RETURN(Registration done, StageVersion(writer_, subject_, std::move(candidate)));
    subject_ = std::move(done.subject);
    for (const auto& [key, value] : merged.members()) {
      if (subject_.settings.Find(key) != nullptr) writer_.SetSetting(subject_, key, value);
    }
    result_.outcome = outcome;
    result_.version = done.version->number;
    result_.violations = std::move(done.violations);
    writer_.SetSetting(subject_, kDiscoveryKey, NewRecord(result_.version));
    return {};
  }

  store::Writer& writer_;
  const Survey& survey_;
  const RecordOptions& options_;
  const SourceObject& object_;
  store::Subject subject_;
  const Json record_;
  const Json notes_;
  std::string digest_;
  Discovered& result_;
};

class SurveyRecorder {
 public:
  SurveyRecorder(store::Writer& writer, const Survey& survey, const RecordOptions& options)
      : writer_(writer),
        survey_(survey),
        options_(options),
        platform_(survey.source.type().platform),
        context_(survey.source.context()),
        is_current_(writer.store().commit() == survey.commit) {}

  Discovered Blank(const std::string& name, Fate outcome = Fate::kUnchanged) const {
    const store::Subject subject{.context = context_, .name = name, .platform = platform_};
    return {.subject = MendUtf8(subject.DisplayName()), .outcome = outcome, .name = name};
  }

  Status Record(const SourceObject& object, Discovered& result) {
    WEIR_ASSIGN_OR_RETURN(std::optional<store::Subject> subject, Find(result.name));
    if (!subject) return {};
    std::vector<store::Dependency> imports;
    for (const auto& [path, target] : object.imports) {
      const std::string name = connectors::SubjectOf(target);
      const auto version = versions_.find(name);
      if (version == versions_.end()) return Invalid("it imports {}, which is not stored", path);
      imports.push_back({path, {context_, name, version->second}});
    }
    std::ranges::sort(imports, {}, &store::Dependency::name);
    WEIR_RETURN_IF_ERROR(
        ObjectRecorder(writer_, survey_, options_, object, *std::move(subject), result)
            .Record(std::move(imports)));
    if (result.version > 0) versions_.emplace(result.name, result.version);
    result.mark = object.mark;
    return {};
  }

  Status Drop(Discovered& result) {
    WEIR_ASSIGN_OR_RETURN(std::optional<store::Subject> subject, Find(result.name));
    if (!subject) return {};
    WEIR_RETURN_IF_ERROR(writer_.RequireClean(*subject));
    Json record = subject->settings[kDiscoveryKey];
    record.Set("droppedAt", store::Timestamp(std::time(nullptr)));
    writer_.SetSetting(*subject, kDiscoveryKey, std::move(record));
    result.outcome = Fate::kDropped;
    result.version = subject->Latest();
    return {};
  }

 private:
  // Nothing if another scan has recorded the subject meanwhile: it may have seen a later state.
  Result<std::optional<store::Subject>> Find(const std::string& name) const {
    const auto before = survey_.stored.find(name);
    const bool was_stored = before != survey_.stored.end();
    if (was_stored && is_current_) return before->second;
    WEIR_RETURN_IF_ERROR(store::ParseSubjectName(store::ToString({context_, name})));
    WEIR_ASSIGN_OR_RETURN(const auto found, writer_.store().Candidates({context_, name}));
    if (found.empty()) return writer_.NewSubject(platform_, context_, name);
    const store::Subject& subject = found.front();
    if (subject.platform != platform_) {
      return Fail(ErrorKind::kConflict, "a subject of that name is on {}", subject.platform);
    }
    const Json seen = was_stored ? before->second.settings[kDiscoveryKey] : Json();
    if (!is_current_ && subject.settings[kDiscoveryKey] != seen) return std::nullopt;
    return subject;
  }

  store::Writer& writer_;
  const Survey& survey_;
  const RecordOptions& options_;
  const std::string platform_;
  const std::string context_;
  const bool is_current_;
  std::map<std::string, int> versions_;  // of what is recorded so far, for what imports it
};

// A fault of one object is its result. One of the store or the machine is everyone's.
Status Contain(const Status& done, Discovered& result) {
  if (done || done.error().kind == ErrorKind::kIo) return done;
  result.outcome = Fate::kFailed;
  result.detail = MendUtf8(done.error().message);
  return {};
}

}  // namespace

Result<std::vector<FieldDiff>> Differences(const Reading& before, const Reading& after) {
  WEIR_ASSIGN_OR_RETURN(Comparison comparison, CompareDocuments(before, after));
  std::erase_if(comparison.fields, [](const FieldDiff& f) { return f.change == Change::kNone; });
  return std::move(comparison.fields);
}

Result<Discovery> RecordSurvey(store::Writer& writer, const Survey& survey,
                               const RecordOptions& options) {
  Discovery done{.source = survey.label(),
                 .origin = survey.origin,
                 .context = survey.source.context(),
                 .warnings = survey.warnings};
  SurveyRecorder recorder(writer, survey, options);
  for (const SourceObject& object : survey.objects) {
    if (options.progress) {
      WEIR_RETURN_IF_ERROR(options.progress(done.objects.size(), survey.objects.size()));
    }
    Discovered& result =
        done.objects.emplace_back(recorder.Blank(connectors::SubjectOf(object.name)));
    WEIR_RETURN_IF_ERROR(Contain(recorder.Record(object, result), result));
  }
  for (const std::string& name : survey.gone) {
    Discovered& result = done.objects.emplace_back(recorder.Blank(name));
    WEIR_RETURN_IF_ERROR(Contain(recorder.Drop(result), result));
  }
  for (const std::string& name : survey.skipped) done.objects.push_back(recorder.Blank(name));
  for (const auto& [name, reason] : survey.unread) {
    done.objects.emplace_back(recorder.Blank(name, Fate::kFailed)).detail = MendUtf8(reason);
  }
  std::ranges::stable_sort(done.objects, {}, &Discovered::subject);
  return done;
}

}  // namespace weir::hub
