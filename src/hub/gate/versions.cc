#include "hub/gate/versions.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "compare/documents.h"
#include "hub/derived_forms.h"
#include "hub/gate/ids.h"
#include "hub/gate/impact.h"
#include "hub/gate/metadata.h"
#include "hub/stored_imports.h"
#include "store/layout.h"

namespace weir::hub::gate {
namespace {

using enum policy::GateRule;

// Clients send JSON on one line, where a diff would show nothing but that it differs.
std::string InLines(const std::string& text) {
  if (Trim(text).contains('\n')) return text;
  return ParseJson(text).transform(ToPrettyJson).value_or(text);
}

}  // namespace

std::string Versions::MetadataFile(int number) const {
  return Format("{}/{}", store::VersionFolder(subject_.folder, number), store::kMetadataFile);
}

Result<const Parsed*> Versions::Open(int number) {
  if (!opened_.contains(number)) {
    WEIR_ASSIGN_OR_RETURN(opened_[number], Read(number));
    hearing_.ids[store::ToString({subject_.context, subject_.name, number})] =
        opened_[number] ? opened_[number]->version.id : 0;
  }
  const std::optional<Parsed>& parsed = opened_[number];
  return parsed ? &*parsed : nullptr;
}

Result<std::optional<Parsed>> Versions::Read(int number) {
  const store::Store& store = hearing_.change.proposed;
  const std::string folder = store::VersionFolder(subject_.folder, number);
  WEIR_ASSIGN_OR_RETURN(const store::Listing listing, store.List(folder));
  const std::string_view format = store::FormatOfFiles(listing.files);
  if (format.empty()) {
    const std::string any = listing.files.empty() ? "" : '/' + listing.files.front();
    hearing_.Object(
        Place::Of(subject_, number, folder + any), kVersionIncomplete,
        "The version has no schema.avsc, schema.proto, schema.json, schema.sql or the like.");
    return std::nullopt;
  }
  const Place schema =
      Place::Of(subject_, number, Format("{}/{}", folder, *store::SchemaFile(format)));
  if (!std::ranges::contains(listing.files, store::kMetadataFile)) {
    hearing_.Object(schema, kVersionIncomplete,
                    "The version has no metadata.json; 'weir check --fix' completes it.");
    return std::nullopt;
  }
  Result<store::Version> version = store.Read(subject_, number);
  if (!version && !version.error().message.starts_with(schema.file)) {
    WEIR_RETURN_IF_ERROR(
        hearing_.Object(schema.At(MetadataFile(number)), kMetadataInvalid, version.error()));
    return std::nullopt;
  }
  Result<Document> document =
      version.and_then([&](const store::Version& read) { return ReadStored(store, read); });
  if (document) return Parsed{*std::move(version), *std::move(document)};
  WEIR_RETURN_IF_ERROR(hearing_.Object(schema, kSyntax, document.error()));
  return std::nullopt;
}

Status Versions::JudgeNew(int number, const std::vector<int>& history,
                          const std::optional<store::Subject>& released) {
  WEIR_ASSIGN_OR_RETURN(const Parsed* parsed, Open(number));
  if (parsed == nullptr) return {};
  const store::Version& version = parsed->version;
  const Place place = Place::Of(subject_, number, version.path);
  WEIR_ASSIGN_OR_RETURN(const Json metadata, JudgeRecord(*parsed));

  WEIR_ASSIGN_OR_RETURN(const Parsed* previous, history.empty() ? nullptr : Open(history.back()));
  WEIR_RETURN_IF_ERROR(hearing_.Propose(place, previous != nullptr ? history.back() : 0,
                                        previous != nullptr ? InLines(previous->version.text) : "",
                                        InLines(version.text)));
  if (number > 1 && !std::ranges::contains(subject_.versions, number - 1) &&
      !version.IsImported()) {
    hearing_.Object(place, kVersionGap, Format("There is no v{}.", number - 1));
  }
  // A mode that is none has an objection of its own, and must not let everything pass meanwhile.
  const Mode mode = ParseMode((released ? *released : subject_).mode).value_or(Mode::kBackward);
  WEIR_ASSIGN_OR_RETURN(const bool observed, IsObserved(*parsed, released));
  WEIR_RETURN_IF_ERROR(JudgeFit(*parsed, history, mode, observed ? kSourceBroke : kIncompatible));
  if (released && previous != nullptr) NoteLostFields(hearing_, *previous, *parsed, observed);
  return hearing_.NeedsApproval(place) ? JudgeApprovals(version, metadata) : Status();
}

// What was live before it is not recorded, so it answers to those that are live now, by the mode
// of its own time.
Status Versions::JudgeReleased(int number) {
  WEIR_ASSIGN_OR_RETURN(const Parsed* parsed, Open(number));
  if (parsed == nullptr) return {};
  WEIR_ASSIGN_OR_RETURN(const Json metadata, JudgeRecord(*parsed));
  std::vector<int> history = subject_.LiveVersions();
  std::erase_if(history, [&](int other) { return other >= number; });
  if (parsed->version.IsImported() || !std::ranges::contains(history, number - 1)) return {};
  return JudgeFit(*parsed, history,
                  ParseMode(metadata["compatibilityMode"].text()).value_or(Mode::kNone),
                  kIncompatible);
}

Result<Json> Versions::JudgeRecord(const Parsed& parsed) {
  const int number = parsed.version.number;
  const Place place = Place::Of(subject_, number, MetadataFile(number));
  WEIR_ASSIGN_OR_RETURN(Json metadata, hearing_.change.proposed.JsonFile(place.file));
  hearing_.Object(place, JudgeKeys(metadata));
  hearing_.Object(place, JudgeIdentity(metadata, subject_, number));
  WEIR_RETURN_IF_ERROR(JudgeId(hearing_, place, parsed.version, parsed.document));
  return metadata;
}

Status Versions::JudgeFit(const Parsed& parsed, const std::vector<int>& history, Mode mode,
                          policy::GateRule rule) {
  const Place place = Place::Of(subject_, parsed.version.number, parsed.version.path);
  const size_t count = IsTransitive(mode) ? history.size() : 1;
  for (const int number : history | std::views::reverse | std::views::take(count)) {
    WEIR_ASSIGN_OR_RETURN(const Parsed* earlier, Open(number));
    if (earlier == nullptr) continue;
    if (earlier->version.format != parsed.version.format &&
        !AreFormsOfOneTable(subject_, earlier->version.format, parsed.version.format) &&
        (rule != kSourceBroke || !store::HoldsTables(subject_.platform))) {
      hearing_.Object(place, kIncompatible,
                      Format("A subject holds one format: v{} is {}, and this is {}.", number,
                             earlier->version.format, parsed.version.format));
      return {};
    }
    if (mode == Mode::kNone) return {};
    const Result<Comparison> comparison = CompareDocuments(earlier->document, parsed.document);
    if (!comparison) return hearing_.Object(place, kSyntax, comparison.error());
    for (const Break& found : comparison->Breaks(mode)) {
      hearing_.Object(place,
                      policy::Object(rule,
                                     Format("It breaks {} against v{} ({}): {}. {}", ModeName(mode),
                                            number, found.rule, found.detail, found.advice),
                                     found.path));
    }
  }
  return {};
}

// Anyone can write that a version was imported. That is believed of a new subject, whose mode the
// branch chooses anyway, and of a table that the base knows to be imported.
Result<bool> Versions::IsObserved(const Parsed& parsed,
                                  const std::optional<store::Subject>& released) {
  if (!parsed.version.IsImported()) return false;
  if (!released) return true;
  if (released->platform == store::kKafka) return false;
  // Its latest version may be a proposal.
  if (released->settings["discovery"].is_object()) return true;
  return hearing_.change.base.Read(*released, released->versions.back())
      .transform(&store::Version::IsImported);
}

// The id is left out, so that renumbering voids no approval, and so is what approving writes.
Status Versions::JudgeApprovals(const store::Version& version, const Json& metadata) {
  const std::string folder = store::VersionFolder(subject_.folder, version.number);
  Json described = MembersExcept(metadata, {"schemaId"});
  described.Set("governance",
                MembersExcept(metadata["governance"], {"approvedBy", "approvalDate"}));
  return hearing_.Review(Place::Of(subject_, version.number, version.path),
                         {.content = Format("{}\n{}", ToJson(described), version.text),
                          .files = {version.path},
                          .creator = metadata["createdBy"].text(),
                          .folder = Format("{}/{}", folder, kApprovalFolder),
                          .metadata_file = MetadataFile(version.number)});
}

}  // namespace weir::hub::gate
