#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "schema/schema.h"

namespace weir {

// Each may be null. A shared type is edited once, at the first path that leads to it.
struct Edits {
  // Gets every place that holds a value, a union's branches too, before what lies beneath it.
  // Returns whether it gave the place another type, which is then left alone.
  std::function<bool(Field& field, const std::string& path)> replace;
  // Gets a place whose type is done. Returns whether it changed it.
  std::function<bool(const Field& before, Field& after, const std::string& path)> finish;
  // Gets a struct whose members are done. Returns whether it changed them.
  std::function<bool(const Type& before, Type& after, const std::string& path)> members;
};

// `schema` with the edits made, in linear time. Named types that it does not use stay as they are.
Result<Schema> Rewrite(const Schema& schema, const Edits& edits);

struct Rewritten {
  Schema schema;
  std::vector<Finding> losses;
};

// `value`, of `field`, with each member named by `name_of` and each part of it that `respell` knows
// replaced. `respell` gives nothing for what it leaves as it is.
struct ValueEdits {
  std::function<std::string(const StructType& members, size_t index)> name_of;
  std::function<std::optional<Json>(const Field& field, const Json& value)> respell;
};
Json RewriteValue(const Schema& schema, const Field& field, const Json& value,
                  const ValueEdits& edits);

}  // namespace weir
