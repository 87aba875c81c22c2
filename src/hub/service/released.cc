#include "hub/service/released.h"

#include "base/glob.h"

namespace weir::hub {
namespace {

Json VersionNumbers(const store::Subject& subject) {
  return Json::Array({subject.versions.begin(), subject.versions.end()});
}

bool Passes(const store::Subject& subject, const SubjectFilter& filter) {
  const auto fits = [](const std::string& glob, const std::string& text) {
    return glob.empty() || MatchesGlob(glob, text);
  };
  return fits(filter.context, subject.context) && fits(filter.platform, subject.platform) &&
         fits(filter.subject, subject.name) && !subject.LiveVersions().empty();
}

}  // namespace

Json DescribeSubject(const store::Version& latest) {
  return Json::Object({
      {"subject", latest.subject.name},
      {"context", latest.subject.context},
      {"platform", latest.subject.platform},
      {"schemaType", latest.metadata["schemaType"]},
      {"compatibilityMode", latest.subject.mode},
      {"version", latest.number},
      {"schemaId", latest.id},
      {"breaking", !latest.metadata["breakingChanges"].items().empty()},
      {"versions", VersionNumbers(latest.subject)},
  });
}

Result<Config> ReleasedConfig(const store::Store& store) {
  return In(kConfigFile, store.File(std::string(kConfigFile)).and_then(ParseConfig));
}

Result<Json> DescribeSubjects(const store::Store& store, const SubjectFilter& filter) {
  WEIR_ASSIGN_OR_RETURN(std::vector<store::Subject> subjects, store.Subjects());
  std::erase_if(subjects, [&](const store::Subject& each) { return !Passes(each, filter); });
  Json page = Json::Array();
  for (size_t i = filter.offset; i < subjects.size() && i - filter.offset < filter.limit; ++i) {
    WEIR_ASSIGN_OR_RETURN(const store::Version latest,
                          store.Read(subjects[i], subjects[i].LiveVersions().back()));
    page.Push(DescribeSubject(latest));
  }
  return Json::Object({{"total", subjects.size()}, {"subjects", std::move(page)}});
}

Json DescribeVersion(const store::Version& version) {
  Json report = version.metadata;
  report.Set("versions", VersionNumbers(version.subject));
  report.Set("path", version.path);
  report.Set("schema", version.text);
  return report;
}

Result<store::Version> HolderOfId(const store::Store& store, int id, std::string_view context) {
  WEIR_ASSIGN_OR_RETURN(const store::IdRecord record, store.FindId(id, context));
  return store.Resolve(record.holder);
}

}  // namespace weir::hub
