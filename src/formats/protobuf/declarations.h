// A .proto file on its way out. The writer fills it in, and Print chooses its syntax.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "formats/common/writing.h"

namespace weir::protobuf {

struct Declaration;

enum class Presence { kImplicit, kExplicit, kRequired, kRepeated };

struct TypeReference {
  std::string name;                       // a scalar's keyword, or an imported type's full name
  const Declaration* declared = nullptr;  // or else a type of this file
  bool is_message = false;
};

// A message's field or an enum's value.
struct Member {
  std::string name;
  int64_t number = 0;
  std::string doc;
  std::vector<std::string> options;  // "deprecated = true"

  Presence presence = Presence::kImplicit;
  TypeReference type;
  std::string map_key;  // a keyword, if the field is a map to `type`
  std::string oneof;
  std::string default_value;  // as a literal
  bool is_group = false;
  const Declaration* extendee = nullptr;
};

// A message, an enum, or the file itself, whose name is its package.
struct Declaration {
  std::string name;
  Declaration* parent = nullptr;
  bool is_enum = false;
  bool is_closed = false;
  std::string doc;
  std::vector<std::string> options;
  std::vector<Member> members;
  std::vector<Member> extensions;  // declared here, whichever message they extend
  std::vector<const Declaration*> children;
  // The reserved, reserved_names, extension_ranges and oneof_docs of formats/protobuf/protobuf.h.
  Json attributes;

  UniqueNames names = UniqueNames();  // of all that is in this scope
};

std::string FullName(const Declaration& declaration);

// In proto3, unless only proto2 or only an edition can say what `file` holds.
std::string Print(const Declaration& file, const std::set<std::string_view>& imports);

}  // namespace weir::protobuf
