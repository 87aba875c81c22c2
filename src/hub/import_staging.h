// Gives a writer what was read from a registry.
#pragma once

#include <map>
#include <string>

#include "hub/deploy/contexts.h"
#include "hub/import_registry.h"
#include "store/writer.h"

namespace weir::hub {

struct RegistryCopy {
  registry::Entries entries;
  std::map<registry::SubjectName, std::string> levels;
  std::vector<std::string> warnings;
};

// See RegistryImportRequest for `subjects`. `go_on` may be null; its error ends the reading.
Result<RegistryCopy> FetchRegistry(const RegistrySource& source,
                                   const std::vector<std::string>& subjects,
                                   const std::function<Status()>& go_on = {});

// Goes on after a version that cannot be stored, so that `done` lists them all.
Status StageRegistry(store::Writer& writer, const RegistrySource& source, const RegistryCopy& copy,
                     RegistryImport& done);

}  // namespace weir::hub
