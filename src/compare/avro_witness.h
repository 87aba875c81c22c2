#pragma once

#include <optional>

#include "compare/common/judge.h"
#include "compare/compare.h"

namespace weir {

// For two Avro schemas. It prefers a record that the reader refuses to one that it misreads. There
// is none if no value of the writer reaches the fault, or if the least that does is huge.
std::optional<Witness> FindAvroWitness(const Schema& old_schema, const Schema& new_schema,
                                       Direction direction, Naming naming);

}  // namespace weir
