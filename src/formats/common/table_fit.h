// Turns a schema into one that a table format can hold, so that its writer has only to print it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir {

struct TableTarget {
  std::string_view format;  // a schema that was read from it keeps its types and attributes
  // What to write for a scalar that the target lacks; nothing if it has the type.
  std::optional<Shape> (*stand_in)(const Type& scalar) = nullptr;
  bool ignores_case = false;  // of names

  bool holds_member_ids = false;
  bool holds_element_ids = false;  // also a map's key and value
  bool holds_scalar_defaults = false;
  bool holds_keys = false;
  bool holds_member_lengths = false;
  bool holds_element_lengths = false;
  bool holds_padding = false;
  bool holds_tags = false;
  bool holds_all_docs = false;  // the root's and elements' as well as members'
  // The writer itself calls Losses::Rules for those that it does not hold.
  bool takes_value_rules = false;

  bool holds_member_tags = false;     // if not all of them, as with holds_tags
  bool holds_binary_lengths = true;   // where it holds those of strings
  bool holds_empty_structs = true;    // or else one beneath the root becomes a string
  bool holds_original_names = false;  // a member's attribute kOriginalNameKey
  // The name, or else the nearest that the target allows. Null if it allows any.
  std::string (*legal_name)(const std::string& name) = nullptr;
  // stand_in for a schema of the target's own format, to which a type mapping may have given any
  // type. Null leaves such a schema's types as they are.
  std::optional<Shape> (*own_stand_in)(const Type& scalar) = nullptr;
};

// What a member was called before any conversion renamed it.
inline constexpr std::string_view kOriginalNameKey = "original-name";

// The root of the result is a struct, beneath which is a tree without unions or references, whose
// fields have only what the target holds. Fails on recursion, and if the tree passes kMaxFields
// or kMaxNesting. Only a member that was renamed has an alias: its name in `schema`.
Result<Field> FitToTable(const Schema& schema, const TableTarget& target, Losses& losses);

// The path that a member of a fitted struct had in the source, which is where its losses belong.
std::string SourcePath(std::string_view parent, const Field& member);

// Nothing if the decimal has at most `max_precision` digits and a scale within them. Otherwise
// the narrowest such decimal that holds its values, or else a string.
std::optional<Shape> DecimalStandIn(const DecimalType& decimal, int max_precision = 38);

// Whether `value`, as schema/values.h spells it, is one of the scalar type's. Variants, intervals
// and geometries have no spelling.
bool IsScalarValue(const Type& type, const Json& value);

}  // namespace weir
