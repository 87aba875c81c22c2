// Decides where in the file each message and enum is declared, and what it is called.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "formats/protobuf/declarations.h"
#include "schema/schema.h"

namespace weir::protobuf {

struct Placed {
  const Type* type;
  Declaration declaration;
  std::optional<size_t> id;  // among DefinitionLosses, once something uses it
};

// A type from a .proto file keeps its place. Any other is nested in the top-level message that
// first needs it, so that the file's top-level messages are the schema's parts and no more.
class Layout {
 public:
  // `root_name` is in full, and gives the file its package.
  Layout(const Schema& schema, std::string_view root_name);

  // `type` is a struct or an enum that outlives the layout, here and below.
  Placed& PlaceRoot(const Type& type, std::string_view name);
  // `hint` names a type that has no name.
  Placed& Place(const Type& type, std::string_view hint, Declaration& user);
  // Places the enums that a .proto file has at its top level, if all its messages are placed.
  void PlaceUnusedEnums();

  // The file, or the message that had this full name in the source. Null if there is none.
  Declaration* FindScope(std::string_view name);

  Declaration& file() { return file_; }
  std::deque<Placed>& all() { return placed_; }

 private:
  Placed* Find(const Type& type);
  bool IsLocal(std::string_view name) const;
  std::string_view PackageOf(std::string_view name) const;
  Placed& Declare(const Type& type, const std::string& wanted, Declaration& scope);
  Declaration& ScopeForValues(Declaration& type, Declaration& scope);
  void DeclareNested(const Type& type, Declaration& scope);

  const Schema& schema_;
  bool is_own_;  // whether the schema was read from Protobuf
  Declaration file_;
  std::deque<Placed> placed_;
  std::deque<Declaration> enum_scopes_;
  std::unordered_map<const Type*, Placed*> by_type_;
  std::unordered_map<std::string_view, Placed*> by_name_;
};

}  // namespace weir::protobuf
