// Between Protobuf and the model.
//
// A field's source_type is its declaration less name and number, "required sint32" or "repeated
// group a.B", and so holds its encoding. A closed enum's carrier is an int32 with `closed` set.
// The attributes, each only where it says something, are:
//
//   field     oneof, json_name, extension (its full name), options
//   message   reserved, reserved_names, extension_ranges, oneof_docs, options
//   enum      reserved, reserved_names, numbers, symbol_docs, symbol_options, options
//
// Options are a list of "name = value".
#pragma once

#include <vector>

#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir::protobuf {

// `tree` is as formats/protobuf/tree.h says.
Result<Schema> ReadTree(const Json& tree, std::vector<Finding>& warnings);

Result<Conversion> Write(const Schema& schema, const WriteOptions& options);

}  // namespace weir::protobuf
