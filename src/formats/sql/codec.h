#pragma once

#include "formats/common/codec.h"

namespace weir::sql {

// A script whose first line is this and a dialect's name is read in that dialect.
inline constexpr std::string_view kDialectComment = "-- dialect: ";

Codec MakeCodec();

}  // namespace weir::sql
