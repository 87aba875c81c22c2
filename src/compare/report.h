// A comparison as seen under one mode.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/json.h"
#include "compare/compare.h"

namespace weir {

// "TYPE_CHANGED".
std::string_view ChangeName(Change change);

// "BACKWARD".
std::string_view DirectionName(Direction direction);

// For a table's cells: "string?" or "-", and "type changed (+IDLE)".
std::string TypeInWords(const std::optional<std::string>& type, bool nullable);
std::string ChangeInWords(const FieldDiff& field);

bool IsCompatible(const FieldDiff& field, Mode mode);
// BREAKING if the mode forbids it, MEDIUM if only another mode would, LOW for any other change.
std::string_view Impact(const FieldDiff& field, Mode mode);

// "a.b: NEW's int32 cannot read OLD's int64. Keep the wider type."
std::string Explain(const Break& found);

Json FindingsReport(std::span<const Break> breaks);

// What `weir compare --format json` prints. `sources` is its `comparison`.
Json ComparisonReport(const Comparison& comparison, Mode mode, Json sources);

}  // namespace weir
