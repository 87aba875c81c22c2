// The names and numbers that Protobuf allows for a message's fields and an enum's values.
#pragma once

#include <vector>

#include "formats/protobuf/declarations.h"
#include "schema/schema.h"

namespace weir::protobuf {

// Each has a name, which is now taken in `scope`, a number, and a json_name if it needs one. Names
// and ids stay as they are wherever they can.
std::vector<Member> NameFields(const std::vector<Field>& fields, bool is_own, UniqueNames& scope);

// The values of an enum that is called `name`. They may still clash with the enum's siblings.
std::vector<Member> NameValues(const Type& type, const std::string& name, bool is_own);

}  // namespace weir::protobuf
