// What a server reads of its branch.
#pragma once

#include <string>

#include "base/json.h"
#include "hub/registry/registry.h"

namespace weir::hub {

// The committed weir.yaml, whatever a working tree has.
Result<Config> ReleasedConfig(const store::Store& store);

// What `read` finds in the store; or else after a fetch, as another server may just have written
// it.
template <typename Read>
auto FindReleased(Registry& registry, const Read& read) {
  auto found = registry.Current().and_then(read);
  if (found || found.error().kind != ErrorKind::kNotFound) return found;
  const Result<store::Store> latest = registry.Latest();
  return latest ? read(*latest) : found;
}

struct SubjectFilter {
  std::string context;  // these three are globs; if empty, they match all
  std::string platform;
  std::string subject;
  size_t offset = 0;
  size_t limit = 0;
};

// As `weir list` reports it.
Json DescribeSubject(const store::Version& latest);

// {total, subjects}: those with a live version, by name.
Result<Json> DescribeSubjects(const store::Store& store, const SubjectFilter& filter);

// As `weir show` reports it.
Json DescribeVersion(const store::Version& version);

// The id's first holder. With a `context`, an id that was imported into it comes first.
Result<store::Version> HolderOfId(const store::Store& store, int id, std::string_view context);

}  // namespace weir::hub
