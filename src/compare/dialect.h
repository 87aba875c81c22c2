#pragma once

#include "schema/schema.h"

namespace weir {

// How the data of one schema reaches a reader of the other. The defaults are for two formats, whose
// data an engine converts value by value.
struct Dialect {
  // The reader decodes the writer's bytes, so carriers and the names of types must agree.
  bool has_wire = false;
  // Whether a value is converted to the reader's unit or scale, or else taken as it is stored.
  bool rescales = true;
  // Fields that both have an id are the same field if, and only if, the ids are equal.
  bool ids_decide = false;
  bool ignores_case = false;
  // A field that was not written is read as empty, unless it is declared `required`.
  bool fills_missing = false;

  static Dialect Between(const Schema& a, const Schema& b) {
    if (a.format != b.format) return {};
    if (a.format == "avro") return {.has_wire = true, .rescales = false};
    if (a.format == "iceberg") return {.rescales = false, .ids_decide = true};
    if (a.format == "protobuf")
      return {.rescales = false, .ids_decide = true, .fills_missing = true};
    if (a.format == "spark") return {.ids_decide = true, .ignores_case = true};
    return {};
  }
};

}  // namespace weir
