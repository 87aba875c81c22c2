// What Avro makes of the names and unions of other formats. Types and their defaults must agree.
#pragma once

#include <string>
#include <vector>

#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::avro {

// For each of `names`, itself if Avro allows it, and else one like it that is no other's.
std::vector<std::string> AllowedNames(const std::vector<std::string>& names);
std::vector<std::string> AllowedNames(const std::vector<Field>& fields);

struct Branch {
  const Type* type;
  // An earlier branch is the same plain type, so this one is the `value` of a record.
  bool is_wrapped = false;
};

struct Branches {
  std::vector<Branch> list;
  std::vector<const Type*> unions;  // that were opened
  bool has_null = false;
  bool is_merged = false;  // whether a union in the union was opened, or a repetition dropped
};

// A type's branches as Avro can list them; the type itself if it is no union.
Branches BranchesOf(const Type& type, const Schema& schema, const WriteOptions& options);

}  // namespace weir::avro
