// A store's own choices of type in conversions: `typeMappings` in weir.yaml.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/formats.h"
#include "schema/rewrite.h"
#include "schema/type_pattern.h"

namespace weir {

// Each condition that is present must hold.
struct TypeMapping {
  std::optional<SchemaFormat> from;
  std::optional<SchemaFormat> to;
  std::string to_dialect;
  std::optional<TypePattern> type;
  std::string source_type;  // in lower case, without spaces

  TypePattern written;
  bool as_local_timestamp = false;  // Avro's; `written` is then a zoneless timestamp
};

// Errors start with the line.
Result<std::vector<TypeMapping>> ParseTypeMappings(const Json& list);

// Gives each field the type of the first mapping that it meets. One that narrows is a loss.
Result<Rewritten> MapTypes(const Schema& schema, std::span<const TypeMapping> mappings,
                           SchemaFormat target, const WriteOptions& options);

// As TypeMapping::source_type spells it.
std::string FoldSourceType(std::string_view text);

}  // namespace weir
