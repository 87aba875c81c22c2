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
};

// Goes on after a version that cannot be stored, so that `done` lists them all.
Status StageRegistry(store::Writer& writer, const RegistrySource& source, const RegistryCopy& copy,
                     RegistryImport& done);

}  // namespace weir::hub
