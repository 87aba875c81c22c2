#include "hub/import_registry.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "connectors/registry/scan.h"
#include "hub/import_staging.h"

namespace weir::hub {
namespace {

using registry::Entries;
using registry::Key;
using Outcome = ImportedVersion::Outcome;

// The subjects that were asked for, and all of each subject that those refer to.
void KeepChosen(const RegistrySource& source, const std::vector<std::string>& subjects,
                Entries& entries) {
  std::erase_if(entries, [&](const auto& pair) {
    return MatchesAny(source.settings.exclude, pair.first.subject);
  });
  if (subjects.empty()) return;
  std::set<registry::SubjectName> chosen;
  std::vector<registry::SubjectName> queue;
  const auto choose = [&](const registry::SubjectName& subject) {
    if (chosen.insert(subject).second) queue.push_back(subject);
  };
  for (const auto& [key, entry] : entries) {
    if (MatchesAny(subjects, key.subject)) choose(key.subject);
  }
  while (!queue.empty()) {
    const registry::SubjectName subject = std::move(queue.back());
    queue.pop_back();
    for (auto at = entries.lower_bound({subject, 0});
         at != entries.end() && at->first.subject == subject; ++at) {
      for (const registry::Reference& reference : at->second.references) {
        choose(reference.target.subject);
      }
    }
  }
  std::erase_if(entries, [&](const auto& pair) { return !chosen.contains(pair.first.subject); });
}

std::string CommitMessageOf(const RegistryImport& done, const RegistrySource& source) {
  return Format(
      "Import the registry {}\n\nWith its own ids and version numbers. Versions added: {}; newly "
      "deleted: {}.\nLevels changed: {}.",
      source.name, done.Count(Outcome::kAdded), done.Count(Outcome::kDeleted),
      done.new_modes.size());
}

}  // namespace

Result<RegistryCopy> FetchRegistry(const RegistrySource& source,
                                   const std::vector<std::string>& subjects,
                                   const std::function<Status()>& go_on) {
  WEIR_ASSIGN_OR_RETURN(auto client, registry::Client::Open(source.settings));
  WEIR_ASSIGN_OR_RETURN(registry::Contents contents, registry::Scan(client, go_on));
  RegistryCopy copy{std::move(contents.entries)};
  KeepChosen(source, subjects, copy.entries);
  if (copy.entries.empty() && !subjects.empty()) {
    return Fail(ErrorKind::kNotFound, "no subject matches '{}'", subjects.front());
  }
  for (const auto& [key, entry] : copy.entries) {
    if (copy.levels.contains(key.subject)) continue;
    WEIR_ASSIGN_OR_RETURN(
        copy.levels[key.subject],
        In("reading the level of " + key.subject.ToText(), client.Level(key.subject)));
  }
  for (const Key& key : contents.withheld) {
    if (MatchesAny(source.settings.exclude, key.subject)) continue;
    if (!subjects.empty() && !MatchesAny(subjects, key.subject)) continue;
    copy.warnings.push_back(
        Format("{} is not imported: the registry lists it as deleted, and does not give it",
               key.version == 0 ? key.subject.ToText() : key.ToText()));
  }
  return copy;
}

size_t RegistryImport::Count(Outcome outcome) const {
  return std::ranges::count(versions, outcome, &ImportedVersion::outcome);
}

size_t RegistryImport::CountSubjects() const {
  std::set<std::string_view> subjects;
  for (const ImportedVersion& version : versions) subjects.insert(version.subject);
  return subjects.size();
}

bool RegistryImport::is_refused() const {
  return Count(Outcome::kClash) + Count(Outcome::kUnreadable) > 0;
}

Result<RegistryImport> ImportRegistry(const RegistryImportRequest& request) {
  const RegistrySource& source = request.source;
  if (!source.settings.context.empty())
    WEIR_RETURN_IF_ERROR(CheckContextName(source.settings.context));
  // A store that cannot be written shows before the long read, which must not hold its lock.
  WEIR_RETURN_IF_ERROR(store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(const RegistryCopy copy,
                        In(source.name, FetchRegistry(source, request.subjects)));
  RegistryImport done{.warnings = copy.warnings};

  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_RETURN_IF_ERROR(StageRegistry(writer, source, copy, done));
  std::ranges::sort(done.versions, {},
                    [](const ImportedVersion& v) { return std::tie(v.subject, v.version); });
  if (request.dry_run || done.is_refused()) return done;
  WEIR_ASSIGN_OR_RETURN(done.commit, std::move(writer).Commit(CommitMessageOf(done, source)));
  return done;
}

Json ImportAsJson(const RegistryImport& done) {
  constexpr std::array<std::string_view, 5> kOutcomes = {"added", "unchanged", "deleted", "clash",
                                                         "unreadable"};
  Json summary = Json::Object({{"subjects", done.CountSubjects()}});
  for (size_t i = 0; i < kOutcomes.size(); ++i) {
    summary.Set(kOutcomes[i], done.Count(static_cast<Outcome>(i)));
  }
  Json versions = Json::Array();
  for (const ImportedVersion& version : done.versions) {
    versions.Push(Json::Object({{"subject", version.subject},
                                {"version", version.version},
                                {"schemaId", version.id},
                                {"result", kOutcomes[static_cast<size_t>(version.outcome)]},
                                {"detail", version.detail.empty() ? Json() : version.detail}}));
  }
  const bool is_same =
      done.Count(Outcome::kUnchanged) == done.versions.size() && done.new_modes.empty();
  Json report =
      Json::Object({{"result", done.is_refused() ? "refused" : (is_same ? "unchanged" : "added")},
                    {"commit", done.commit ? Json(*done.commit) : Json()},
                    {"summary", std::move(summary)},
                    {"changedModes", Json::Array({done.new_modes.begin(), done.new_modes.end()})}});
  report.Add("versions", std::move(versions));
  return report;
}

}  // namespace weir::hub
