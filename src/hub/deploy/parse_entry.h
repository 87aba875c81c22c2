#pragma once

#include <vector>

#include "formats/formats.h"
#include "hub/deploy/contexts.h"

namespace weir::hub {

struct ParsedEntry {
  Document document;
  // The entry's, by name, as a store needs them. A registry pools all the Avro types that it is led
  // to, whatever the references are called; a store finds a type only by a reference of its name.
  std::vector<registry::Reference> references;
};

// What `entry` refers to is taken from `entries`.
Result<ParsedEntry> ParseSchemaOf(const registry::Entry& entry, const registry::Entries& entries);

}  // namespace weir::hub
