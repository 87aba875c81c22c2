#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::avro {

// What `plain` means, given the `logicalType` among its attributes. As the specification asks, one
// that is unknown or does not fit leaves the plain type; here, with a warning.
TypePtr ApplyLogicalType(TypePtr plain, const std::string& path, std::vector<Finding>& warnings);

// What is written for a scalar that Avro lacks; nothing if it has the type.
std::optional<Shape> StandIn(const Type& type);

// The type, with `logicalType` among its attributes, that Avro encodes a scalar as; nothing if the
// scalar is one of Avro's own. A fixed or a record still needs its name.
std::optional<Type> ChooseCarrier(const Type& scalar, const WriteOptions& options,
                                  const std::string& path, Losses& losses);

// The fewest bytes that hold every decimal of this precision.
int64_t DecimalSize(int precision);

}  // namespace weir::avro
