#include "hub/register_version.h"

#include <ranges>

#include "base/text.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

using Action = Registration::Action;

Result<Mode> ModeOf(const store::Subject& subject) {
  if (const std::optional<Mode> mode = ParseMode(subject.mode)) return *mode;
  return Invalid("{}/{}: '{}' is not a compatibilityMode; they are {}", subject.folder,
                 store::kSubjectFile, subject.mode, Join(ModeNames(), ", "));
}

Result<Document> Parse(const store::Version& stored, const Candidate& candidate) {
  if (stored.format != FormatName(candidate.document.format)) {
    return Fail(ErrorKind::kConflict,
                "'{}' holds {} schemas and this one is {}; convert it, or use another subject or "
                "context",
                store::ToString({stored.subject.context, stored.subject.name}), stored.format,
                FormatName(candidate.document.format));
  }
  return In(stored.path, ReadSchema(stored.text, {.format = candidate.document.format}));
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

// Finds in the history either the candidate itself, or what the mode has against it.
Result<Registration> Judge(const store::Store& store, const store::Subject& subject,
                           const Candidate& candidate) {
  WEIR_ASSIGN_OR_RETURN(const Mode mode, ModeOf(subject));
  const std::string normalized = Essence(candidate.document);
  Registration result{.action = Action::kAdded, .subject = subject};
  for (const int number : std::views::reverse(subject.versions)) {
    const bool latest = number == subject.versions.back();
    const bool may_equal = latest || candidate.kind == Candidate::Kind::kProposal;
    const bool must_fit = latest || IsTransitive(mode);
    if (!may_equal && !must_fit) break;
    WEIR_ASSIGN_OR_RETURN(store::Version stored, store.Read(subject, number));
    WEIR_ASSIGN_OR_RETURN(const Document old, Parse(stored, candidate));
    if (may_equal && Essence(old) == normalized) {
      return Registration{.subject = subject, .version = std::move(stored)};
    }
    if (!must_fit) continue;
    WEIR_ASSIGN_OR_RETURN(const auto comparison, Compare(old.schema, candidate.document.schema));
    for (const Break& broken : comparison.Breaks(mode))
      result.violations.push_back({broken, number});
  }
  if (!result.violations.empty() && candidate.kind == Candidate::Kind::kProposal) {
    result.action = Action::kRefused;
  }
  return result;
}

// A file that holds the schema alone is kept as it was written.
std::string SourceText(const Candidate& candidate) {
  const Document& document = candidate.document;
  const bool as_written = candidate.kind == Candidate::Kind::kProposal &&
                          ParseJson(document.text, {.allow_comments = true}) == document.source;
  return as_written ? document.text : ToPrettyJson(document.source);
}

Result<store::NewVersion> ToNewVersion(Candidate candidate, const Registration& judged) {
  Document& document = candidate.document;
  store::NewVersion version{.format = std::string(FormatName(document.format)),
                            .text = SourceText(candidate),
                            .normalized_text = Essence(document),
                            .metadata = std::move(candidate.metadata)};
  version.metadata.Set("breakingChanges", ViolationsAsJson(judged.violations));
  if (document.format == SchemaFormat::kAvro) return version;

  document.schema.name = judged.subject.name;
  WEIR_ASSIGN_OR_RETURN(Conversion avro, In("deriving schema.avsc",
                                            WriteSchema(document.schema, SchemaFormat::kAvro)));
  version.derived_avro = std::move(avro.text);
  Json losses = Json::Array();
  for (const Finding& loss : avro.losses) {
    losses.Push(Json::Object({{"rule", loss.rule}, {"field", loss.path}, {"detail", loss.detail}}));
  }
  version.metadata.Set("avroLosses", std::move(losses));
  return version;
}

std::string CommitMessage(const Registration& done, Candidate::Kind kind) {
  const std::string name = done.subject.DisplayName();
  if (done.action != Action::kAdded) return Format("Set {} to {}", name, done.subject.mode);
  return Format("{} {} v{}{}\n\nSchema id {}, mode {}.",
                kind == Candidate::Kind::kProposal ? "Add" : "Import", name, done.version->number,
                done.violations.empty() ? "" : " (breaking)", done.version->id, done.subject.mode);
}

}  // namespace

Result<Registration> RegisterVersion(store::Writer writer, store::Subject subject,
                                     Candidate candidate) {
  WEIR_RETURN_IF_ERROR(writer.RequireClean(subject));
  const std::string old_mode = subject.mode;
  if (candidate.mode) writer.SetMode(subject, ModeName(*candidate.mode));

  WEIR_ASSIGN_OR_RETURN(Registration result, Judge(writer.store(), subject, candidate));
  result.schema_warnings = candidate.document.warnings;
  if (result.action == Action::kRefused) return result;
  result.mode_changed = subject.mode != old_mode;

  const Candidate::Kind kind = candidate.kind;
  if (result.action == Action::kAdded) {
    WEIR_ASSIGN_OR_RETURN(const auto version, ToNewVersion(std::move(candidate), result));
    WEIR_ASSIGN_OR_RETURN(result.version, writer.Append(result.subject, version));
  }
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
