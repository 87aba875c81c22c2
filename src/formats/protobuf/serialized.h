// A .proto file as a FileDescriptorProto in base64, which a registry's clients send and ask for.
// `name` is the file's, as `importer` knows it.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "formats/common/input.h"

namespace weir::protobuf {

// No .proto text is: a statement ends in ';' or '}'.
bool IsSerialized(std::string_view schema);

// The text is the same for all files that compile to one descriptor.
Result<std::string> FromSerialized(std::string_view base64, const std::string& name,
                                   Importer& importer);

// `text` has been read before, and so is within the limits.
Result<std::string> ToSerialized(std::string_view text, const std::string& name,
                                 Importer& importer);

}  // namespace weir::protobuf
