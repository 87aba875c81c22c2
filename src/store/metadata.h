// A version's metadata.json.
#pragma once

#include <cstdint>
#include <string>

#include "base/json.h"
#include "store/store.h"

namespace weir::store {

struct Provenance {
  int id = 0;
  int number = 0;
  std::string format;
  std::vector<Dependency> dependencies;
  std::string author;
  int64_t seconds = 0;  // since 1970
};

// Every key is there, null or empty where nothing is known, so that scripts need not test for it.
// `given` adds to them; an object in it is merged with the one of its name.
Json NewMetadata(const Subject& subject, const Provenance& provenance, const Json& given);

// The name of the format that `schemaType` stands for.
std::string FormatOfSchemaType(std::string_view type);

// `references` as NewMetadata writes them for a subject in `context`; the result is by name.
Result<std::vector<Dependency>> ReadDependencies(const Json& references,
                                                 const std::string& context);

// RFC 3339 in UTC, or null if there is no such date.
Json Timestamp(int64_t seconds);

}  // namespace weir::store
