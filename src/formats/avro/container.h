// Avro's binary files.
#pragma once

#include <string_view>

#include "base/result.h"

namespace weir::avro {

inline constexpr std::string_view kContainerMagic = "Obj\x01";
inline constexpr std::string_view kSingleObjectMagic = "\xc3\x01";

// The schema text in a container file's header. Nothing after the header is touched.
Result<std::string_view> ContainerSchema(std::string_view file);

// Why a single-object message cannot be read.
std::unexpected<Error> RefuseSingleObject(std::string_view message);

}  // namespace weir::avro
