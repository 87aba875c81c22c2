// Parquet's primitive types and their annotations, in a SchemaElement as footer.h gives it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::parquet {

// A logical type, or the one that an older converted type stands for.
struct Annotation {
  std::string name;  // empty if there is none that Weir knows
  Json details;
};

Annotation AnnotationOf(const Json& element);
// Sets the logical type, and for older readers the converted type that means the same.
void Annotate(const Annotation& annotation, Json& element);

// Nothing if the annotation does not suit the physical type, or if that is invalid.
std::optional<Type> ReadScalar(const Json& element, const Annotation& annotation);
// For Field::source_type: "INT96", "BYTE_ARRAY (JSON)".
std::string SourceType(const Json& element, const Annotation& annotation);

// For a scalar that Parquet lacks.
std::optional<Shape> StandIn(const Type& type);
// Where Parquet has several types for one of the model's, `source_type` picks; it may be empty.
void WriteScalar(const Type& type, std::string_view source_type, Json& element);

}  // namespace weir::parquet
