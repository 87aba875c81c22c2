// A .proto file as JSON, in words of our own, so that it does not vary with libprotobuf's version.
// It is Reading::source, and ids depend on it: add nothing to it for a file that is read today.
//
//   file       syntax ("proto2", "proto3", "2023"...), package, imports, options, types,
//   extensions,
//              services, imported
//   import     path, kind ("public", "weak", "option")
//   type       kind ("message", "enum"), name, doc, options, reserved, reserved_names; a message's
//              fields, oneofs, extension_ranges; an enum's closed, values
//   field      name, number, label (as spelt), presence ("implicit", "explicit", "required",
//              "repeated"), type (a scalar's keyword, "message", "group", "enum", "map"),
//              type_name, a map's key and value (type, type_name), oneof, default, json_name,
//              options, doc
//   extension  a field with a full name, and extendee
//   oneof      name, options, doc
//   value      name, number, options, doc
//   service    name, options, doc, methods (name, input, output, input_stream, output_stream)
//   option     name, value (as Protobuf text)
//   imported   types and extensions of other files, as far as this one uses them; a type also has
//              the `file` that it is from
//
// Names of types are full, and nested types follow their parent in one flat list. A range is
// [first, last]. A default is spelt as schema/values.h says. What is empty or false is left out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "formats/common/input.h"

namespace weir::protobuf {

// Parses and checks a file and all that it imports. Gives the tree of each, without `imported` and
// with the `path` that it was imported by; the file itself is last, and has none.
Result<std::vector<Json>> Compile(std::string_view text, const std::string& name,
                                  Importer& importer, std::vector<Finding>& warnings);

// The last of `files`, with what it uses of the others.
Json Link(const std::vector<Json>& files);

// Without docs, and without the types that come with Protobuf, which its releases change.
Json Normalize(const Json& tree);

// The full name of the message or enum that a field holds, if any.
const std::string& UsedType(const Json& field);

}  // namespace weir::protobuf
