// JSON Schema: drafts 4 to 2020-12 and OpenAPI's dialects are read, and 2020-12 is written.
#pragma once

#include <string>
#include <vector>

#include "formats/common/reading.h"
#include "formats/common/writing.h"
#include "formats/jsonschema/references.h"

namespace weir::jsonschema {

// A schema that its file gives a name.
struct Definition {
  std::string name;
  const Json* schema = nullptr;
  bool is_part = true;
};

std::vector<Definition> DefinitionsOf(const Json& document);
// Whether the document's root says nothing of values, and its definitions are the schemas.
bool HoldsOnlyDefinitions(const Json& document);

// `root` is the schema that the file is, with its name if it has one. Where a file only holds
// `definitions`, its schema is null, and they are the parts, of which there must be one. All have
// been added to `references`.
Result<Reading> Read(const References& references, const Definition& root,
                     const std::vector<Definition>& definitions);

Result<Conversion> Write(const Schema& schema);

}  // namespace weir::jsonschema
