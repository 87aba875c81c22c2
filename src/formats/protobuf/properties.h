// What a field or a type has besides its shape: kept in its declaration, or reported as lost.
#pragma once

#include <string>

#include "formats/protobuf/declarations.h"
#include "schema/schema.h"

namespace weir::protobuf {

struct Site {
  std::string path;
  bool is_own;  // whether the schema was read from Protobuf
  Losses& losses;
};

// Of a message's field, whose `member` has its name, number and type.
void KeepFieldProperties(const Field& field, Member& member, const Site& site);
// Of a list's element, a map's key or value, or the root, none of which can have any.
void LoseElementProperties(const Field& field, const Site& site);
// Of a struct or an enum.
void KeepTypeProperties(const Type& type, Declaration& declaration, const Site& site);
// Of a type that has no declaration. `held_doc` is what the field's comment says.
void LoseTypeProperties(const Type& type, const std::string& held_doc, const Site& site);

}  // namespace weir::protobuf
