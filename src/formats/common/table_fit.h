// Turns a schema into one that a table format can hold, so that its writer has only to print it.
#pragma once

#include <optional>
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
};

// The root of the result is a struct, beneath which is a tree without unions or references, whose
// fields have only what the target holds. Fails on recursion, and if the tree passes kMaxFields.
Result<Field> FitToTable(const Schema& schema, const TableTarget& target, Losses& losses);

// Whether a table can hold the decimal: its precision is known, and at most 38.
bool FitsTable(const DecimalType& decimal);

}  // namespace weir
