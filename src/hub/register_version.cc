#include "hub/register_version.h"

#include <ctime>
#include <ranges>

#include "base/text.h"
#include "base/yaml.h"
#include "compare/documents.h"
#include "hub/derived_forms.h"
#include "hub/discovery/notes.h"
#include "hub/discovery/survey.h"
#include "hub/stored_imports.h"
#include "store/layout.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

using Action = Registration::Action;
using Kind = Candidate::Kind;

Result<Mode> ModeOf(const store::Subject& subject) {
  if (const std::optional<Mode> mode = ParseMode(subject.mode)) return *mode;
  return Invalid("{}/{}: '{}' is not a compatibilityMode; they are {}", subject.folder,
                 store::kSubjectFile, subject.mode, Join(ModeNames(), ", "));
}

Result<Document> Parse(const store::Store& store, const store::Version& stored,
                       const Candidate& candidate) {
  WEIR_RETURN_IF_ERROR(RequireSameFormat(stored, candidate));
  return ReadStored(store, stored);
}

// Equal for schemas that share an id. Delta keeps an identity column's counter in the schema, where
// every insert changes it.
std::string Essence(const Document& document) {
  if (document.format != SchemaFormat::kSpark || !document.source["fields"].is_array()) {
    return NormalizedText(document);
  }
  Json fields = Json::Array();
  for (Json field : document.source["fields"].items()) {
    if (field["metadata"].is_object()) {
      field.Set("metadata", MembersExcept(field["metadata"], {"delta.identity.highWaterMark"}));
    }
    fields.Push(std::move(field));
  }
  Document still = document;
  still.source.Set("fields", std::move(fields));
  return NormalizedText(still);
}

// What a table is to become. It may have been so before.
bool IsProposalForTable(const store::Subject& subject, const Candidate& candidate) {
  return candidate.kind == Kind::kProposal && store::HoldsTables(subject.platform) &&
         !subject.versions.empty() &&
         (subject.platform == store::kUnityCatalog || subject.settings[kDiscoveryKey].is_object());
}

// A source reports what it says of a table only when that changes, so a proposal must carry it on.
Result<Json> WithWhatIsKnownOfTable(const store::Store& store, const store::Subject& subject,
                                    const Json& given) {
  WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(subject, subject.Latest()));
  Json metadata = MergeNotes(latest.metadata, Json::Object(), Json::Object());
  metadata.Set("governance", MembersExcept(metadata["governance"], {"approvedBy", "approvalDate"}));
  metadata.Set("sourceInfo",
               MembersExcept(latest.metadata["sourceInfo"], {"importedAt", "lastModified"}));
  for (const auto& [key, value] : given.members()) {
    Json merged = metadata[key].is_object() && value.is_object() ? metadata[key] : value;
    for (const auto& [inner, own] : value.members()) merged.Set(inner, own);
    metadata.Set(key, std::move(merged));
  }
  return metadata;
}

// The version that makes the candidate nothing new.
Result<std::optional<store::Version>> FindKnown(const store::Store& store,
                                                const store::Subject& subject,
                                                const Candidate& candidate) {
  if (subject.versions.empty() || candidate.kind == Kind::kDiscovery) return std::nullopt;
  if (candidate.kind != Kind::kObservation && !candidate.number &&
      !IsProposalForTable(subject, candidate)) {
    WEIR_ASSIGN_OR_RETURN(auto equal, FindEqualVersion(store, subject, candidate));
    if (equal && candidate.id.value_or(equal->id) != equal->id) equal.reset();
    return equal;
  }
  const int number = candidate.number.value_or(subject.Latest());
  if (!std::ranges::contains(subject.versions, number)) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(store::Version stored, store.Read(subject, number));
  WEIR_ASSIGN_OR_RETURN(const bool equal, HasContent(store, stored, candidate));
  if (!candidate.number) {
    return equal && !subject.Has(store::kDeletedVersions, number) ? std::optional(stored)
                                                                  : std::nullopt;
  }
  if (!equal) return Fail(ErrorKind::kConflict, "{} holds another schema", stored.Label());
  if (candidate.id.value_or(stored.id) == stored.id) return stored;
  return Fail(ErrorKind::kConflict, "{} has the id {}, not {}", stored.Label(), stored.id,
              *candidate.id);
}

// Finds in the history either the candidate itself, or what the mode has against it.
Result<Registration> Judge(const store::Store& store, const store::Subject& subject,
                           const Candidate& candidate) {
  WEIR_RETURN_IF_ERROR(ModeOf(subject));
  Registration result{.subject = subject};
  WEIR_ASSIGN_OR_RETURN(result.version, FindKnown(store, subject, candidate));
  if (result.version) return result;
  if (!subject.versions.empty()) {
    WEIR_ASSIGN_OR_RETURN(const auto latest, store.Read(subject, subject.Latest()));
    WEIR_RETURN_IF_ERROR(RequireSameFormat(latest, candidate));
  }
  WEIR_ASSIGN_OR_RETURN(result.violations, FindViolations(store, subject, candidate));
  const bool refused = !result.violations.empty() && candidate.kind == Kind::kProposal;
  result.action = refused ? Action::kRefused : Action::kAdded;
  return result;
}

// A file that holds the schema alone is kept as it was written, and so is one that refers to
// others, which its `source` has taken in.
std::string SourceText(const Candidate& candidate) {
  const Document& document = candidate.document;
  constexpr std::array kNotJson = {SchemaFormat::kProtobuf, SchemaFormat::kSql,
                                   SchemaFormat::kGraphQl, SchemaFormat::kOpenApi,
                                   SchemaFormat::kOdcs};
  if (std::ranges::contains(kNotJson, document.format)) return document.text;
  if (candidate.kind == Kind::kObservation || candidate.kind == Kind::kDiscovery)
    return ToPrettyJson(document.source);
  const bool refers = !candidate.dependencies.empty();
  const Result<Json> tree = ParseJson(document.text, {.allow_comments = true});
  if (tree && (refers || *tree == document.source)) return document.text;
  return ToPrettyJson(refers ? ParseYaml(document.text).value_or(document.source)
                             : document.source);
}

Result<store::NewVersion> ToNewVersion(Candidate candidate, const Registration& judged) {
  Document& document = candidate.document;
  store::NewVersion version{.format = std::string(FormatName(document.format)),
                            .text = SourceText(candidate),
                            .normalized_text = Essence(document),
                            .metadata = std::move(candidate.metadata),
                            .dependencies = std::move(candidate.dependencies),
                            .number = candidate.number};
  (candidate.kind == Kind::kImport ? version.imported_id : version.reserved_id) = candidate.id;
  version.metadata.Set("breakingChanges", ViolationsAsJson(judged.violations));
  if (Json source = version.metadata["sourceInfo"];
      candidate.kind == Kind::kImport && source["importedAt"].is_null()) {
    if (!source.is_object()) source = Json::Object();
    source.Set("importedAt", store::Timestamp(std::time(nullptr)));
    version.metadata.Set("sourceInfo", std::move(source));
  }
  if (!IsTable(document, judged.subject)) return version;
  WEIR_ASSIGN_OR_RETURN(DerivedForms forms,
                        DeriveForms(std::move(document.schema), judged.subject));
  version.derived = std::move(forms.texts);
  version.metadata.Set("avroLosses", std::move(forms.avro_losses));
  return version;
}

// A version never changes, so one that does not open without its files must not be committed.
Status RequireOpens(const store::Store& store, const store::Subject& subject,
                    const store::NewVersion& version) {
  // It has been read from this very text, which can refer to no other.
  if (version.format == "sql") return {};
  WEIR_ASSIGN_OR_RETURN(const std::string_view file, store::SchemaFile(version.format));
  WEIR_RETURN_IF_ERROR(In("it would not open from the store",
                          ReadStored(store, {.subject = subject,
                                             .format = version.format,
                                             .text = version.text,
                                             .path = std::string(file),
                                             .dependencies = version.dependencies})));
  return {};
}

}  // namespace

std::string CommitMessage(const Registration& done, Candidate::Kind kind) {
  const std::string name = done.subject.DisplayName();
  if (done.action != Action::kAdded) return Format("Set {} to {}", name, done.subject.mode);
  return Format("{} {} v{}{}\n\nSchema id {}, mode {}.",
                kind == Candidate::Kind::kProposal ? "Add" : "Import", name, done.version->number,
                done.violations.empty() ? "" : " (breaking)", done.version->id, done.subject.mode);
}

Result<bool> HasContent(const store::Store& store, const store::Version& stored,
                        const Candidate& candidate) {
  WEIR_ASSIGN_OR_RETURN(const Document old, Parse(store, stored, candidate));
  return old.format == candidate.document.format && stored.dependencies == candidate.dependencies &&
         Essence(old) == Essence(candidate.document);
}

Status RequireSameFormat(const store::Version& stored, const Candidate& candidate) {
  if (stored.format == FormatName(candidate.document.format)) return {};
  if (AreFormsOfOneTable(stored.subject, stored.format, FormatName(candidate.document.format)))
    return {};
  if (candidate.kind == Kind::kDiscovery && store::HoldsTables(stored.subject.platform)) return {};
  return Fail(ErrorKind::kConflict,
              "'{}' holds {} schemas and this one is {}; convert it, or use another subject or "
              "context",
              store::ToString({stored.subject.context, stored.subject.name}), stored.format,
              FormatName(candidate.document.format));
}

store::Content ContentOf(const Candidate& candidate) {
  return {std::string(FormatName(candidate.document.format)), Essence(candidate.document),
          candidate.dependencies};
}

Result<std::optional<store::Version>> FindEqualVersion(const store::Store& store,
                                                       const store::Subject& subject,
                                                       const Candidate& candidate,
                                                       bool with_deleted) {
  // Content without an id is in no version, which spares most writes the walk through the history.
  WEIR_ASSIGN_OR_RETURN(const auto ids,
                        store.IdsOf(store::ContentHash(ContentOf(candidate)), subject.context));
  if (ids.empty()) return std::nullopt;
  for (const int number : std::views::reverse(subject.versions)) {
    if (subject.Has(with_deleted ? store::kPurgedVersions : store::kDeletedVersions, number))
      continue;
    WEIR_ASSIGN_OR_RETURN(store::Version stored, store.Read(subject, number));
    if (std::ranges::contains(ids, stored.id, &store::IdRecord::id)) return stored;
  }
  return std::nullopt;
}

Result<std::vector<Violation>> FindViolations(const store::Store& store,
                                              const store::Subject& subject,
                                              const Candidate& candidate, std::optional<int> only) {
  WEIR_ASSIGN_OR_RETURN(const Mode mode, ModeOf(subject));
  std::vector<Violation> violations;
  if (mode == Mode::kNone) return violations;
  const std::vector<int> history = only ? std::vector{*only} : subject.LiveVersions();
  for (const int number : std::views::reverse(history)) {
    if (candidate.number && number > *candidate.number) continue;
    WEIR_ASSIGN_OR_RETURN(const store::Version stored, store.Read(subject, number));
    WEIR_ASSIGN_OR_RETURN(const Document old, Parse(store, stored, candidate));
    WEIR_ASSIGN_OR_RETURN(const Comparison comparison, CompareDocuments(old, candidate.document));
    for (const Break& broken : comparison.Breaks(mode)) violations.push_back({broken, number});
    if (!IsTransitive(mode)) break;
  }
  return violations;
}

Result<Registration> StageVersion(store::Writer& writer, store::Subject subject,
                                  Candidate candidate) {
  WEIR_RETURN_IF_ERROR(writer.RequireClean(subject));
  const std::string old_mode = subject.mode;
  if (candidate.mode) writer.SetMode(subject, ModeName(*candidate.mode));

  WEIR_ASSIGN_OR_RETURN(Registration result, Judge(writer.store(), subject, candidate));
  result.schema_warnings = candidate.document.warnings;
  if (result.action == Action::kRefused) return result;
  result.mode_changed = subject.mode != old_mode;

  if (result.action != Action::kAdded) return result;
  if (IsProposalForTable(subject, candidate)) {
    WEIR_ASSIGN_OR_RETURN(candidate.metadata,
                          WithWhatIsKnownOfTable(writer.store(), subject, candidate.metadata));
  }
  WEIR_ASSIGN_OR_RETURN(const auto version, ToNewVersion(std::move(candidate), result));
  WEIR_RETURN_IF_ERROR(RequireOpens(writer.store(), result.subject, version));
  WEIR_ASSIGN_OR_RETURN(result.version, writer.Append(result.subject, version));
  return result;
}

Result<Registration> RegisterVersion(store::Writer writer, store::Subject subject,
                                     Candidate candidate) {
  const Candidate::Kind kind = candidate.kind;
  WEIR_ASSIGN_OR_RETURN(Registration result,
                        StageVersion(writer, std::move(subject), std::move(candidate)));
  if (result.action == Action::kRefused) return result;
  WEIR_ASSIGN_OR_RETURN(result.commit, std::move(writer).Commit(CommitMessage(result, kind)));
  return result;
}

Json ViolationsAsJson(const std::vector<Violation>& violations) {
  Json list = Json::Array();
  for (const Violation& violation : violations) {
    list.Push(Json::Object({
        {"version", violation.version},
        {"direction", violation.direction == Direction::kBackward ? "BACKWARD" : "FORWARD"},
        {"rule", violation.rule},
        {"field", violation.path},
        {"detail", violation.detail},
    }));
  }
  return list;
}

}  // namespace weir::hub
