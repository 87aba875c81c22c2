#include "hub/discovery/read_source.h"

#include <memory>

#include "hub/import_staging.h"
#include "hub/stored_imports.h"

namespace weir::hub {
namespace {

using Taken = ImportedVersion::Outcome;

// From the version that was the latest to the one that is.
Status DescribeNewVersions(const store::Store& store, int first_new, Discovered& result) {
  WEIR_ASSIGN_OR_RETURN(store::Reference name, store::ParseSubjectName(result.subject));
  if (!name.context) name.context = store::kDefaultContext;
  name.version = result.version;
  WEIR_ASSIGN_OR_RETURN(const store::Version now, store.Resolve(name));
  const std::vector<int>& versions = now.subject.versions;
  const auto place = std::ranges::lower_bound(versions, first_new);
  result.outcome =
      place == versions.begin() ? Discovered::Outcome::kAdded : Discovered::Outcome::kChanged;
  if (place == versions.begin()) return {};
  WEIR_ASSIGN_OR_RETURN(const store::Version before, store.Read(now.subject, *(place - 1)));
  WEIR_ASSIGN_OR_RETURN(const Document old_schema, ReadStored(store, before));
  WEIR_ASSIGN_OR_RETURN(const Document new_schema, ReadStored(store, now));
  WEIR_ASSIGN_OR_RETURN(result.differences, Differences(old_schema, new_schema));
  WEIR_ASSIGN_OR_RETURN(result.violations, FindViolations(store, now.subject,
                                                          {.document = new_schema}, before.number));
  return {};
}

Result<Discovered> SubjectResult(const store::Store& store,
                                 std::span<const ImportedVersion> versions, bool has_new_mode) {
  Discovered result{.subject = versions.front().subject, .name = versions.front().subject};
  if (has_new_mode) result.outcome = Discovered::Outcome::kUpdated;
  int first_new = 0;
  for (const ImportedVersion& version : versions) {
    result.version = version.version;
    if (version.outcome == Taken::kAdded && first_new == 0) first_new = version.version;
    if (version.outcome == Taken::kDeleted) {
      result.outcome = Discovered::Outcome::kUpdated;
      result.detail = Format("v{} is deleted there", version.version);
    }
    if (version.outcome == Taken::kClash || version.outcome == Taken::kUnreadable) {
      result.outcome = version.outcome == Taken::kClash ? Discovered::Outcome::kConflict
                                                        : Discovered::Outcome::kFailed;
      result.detail = Format("v{}: {}", version.version, version.detail);
      return result;
    }
  }
  if (first_new > 0) WEIR_RETURN_IF_ERROR(DescribeNewVersions(store, first_new, result));
  return result;
}

Result<Discovery> RecordRegistry(store::Writer& writer, const RegistrySource& source,
                                 const RegistryCopy& copy) {
  RegistryImport staged{.warnings = copy.warnings};
  WEIR_RETURN_IF_ERROR(StageRegistry(writer, source, copy, staged));
  std::ranges::sort(staged.versions, {},
                    [](const ImportedVersion& v) { return std::tie(v.subject, v.version); });
  Discovery done{.source = source.name,
                 .origin = source.location,
                 .warnings = std::move(staged.warnings),
                 .is_refused = staged.is_refused()};
  const auto of_one_subject = [](const auto& a, const auto& b) { return a.subject == b.subject; };
  for (const auto versions : staged.versions | std::views::chunk_by(of_one_subject)) {
    const bool has_new_mode = std::ranges::contains(staged.new_modes, versions.front().subject);
    WEIR_ASSIGN_OR_RETURN(done.objects.emplace_back(),
                          SubjectResult(writer.store(), versions, has_new_mode));
  }
  return done;
}

Result<Recording> ReadRegistry(const SurveyRequest& request) {
  WEIR_ASSIGN_OR_RETURN(RegistrySource source, AsRegistry(request.source));
  std::vector<std::string> subjects = request.named.empty() ? request.within : request.named;
  if (subjects.empty()) subjects = request.source.include;
  const auto go_on = [&] { return request.progress ? request.progress(0, 0) : Status(); };
  WEIR_ASSIGN_OR_RETURN(RegistryCopy copy, In(source.name, FetchRegistry(source, subjects, go_on)));
  return [source = std::move(source), read = std::make_shared<RegistryCopy>(std::move(copy))](
             store::Writer& writer) { return RecordRegistry(writer, source, *read); };
}

}  // namespace

Result<Recording> ReadSource(const store::Store& store, const SurveyRequest& request,
                             const RecordOptions& options) {
  if (request.source.connector() == nullptr) return ReadRegistry(request);
  WEIR_ASSIGN_OR_RETURN(Survey survey, SurveySource(store, request));
  return [options, read = std::make_shared<Survey>(std::move(survey))](store::Writer& writer) {
    return RecordSurvey(writer, *read, options);
  };
}

Result<store::Writer> SketchOn(const store::Store& store) {
  return store::Writer::Sketch({.base = store, .fork = store, .head = store, .proposed = store});
}

}  // namespace weir::hub
