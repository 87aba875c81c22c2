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
  std::string author;
  int64_t seconds = 0;  // since 1970
};

// Every key is there, null or empty where nothing is known, so that scripts need not test for it.
// `given` adds to them; an object in it is merged with the one of its name.
Json NewMetadata(const Subject& subject, const Provenance& provenance, const Json& given);

// RFC 3339 in UTC, or null if there is no such date.
Json Timestamp(int64_t seconds);

}  // namespace weir::store
