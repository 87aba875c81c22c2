#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::avro {

// Hands out the full names of records, enums and fixed types, none twice.
class TypeNames {
 public:
  explicit TypeNames(const Schema& schema);

  // For a type that the source calls `name`, in the namespace `space`. It is changed only if Avro
  // forbids it, or another type has it.
  std::string Keep(const std::string& name, std::string_view space);
  // For a type without a name. It takes none that a named type may yet want.
  std::string Invent(std::string_view hint, std::string_view space);

 private:
  bool is_avro_;
  UniqueNames names_;
  std::unordered_set<std::string> reserved_;  // for named types that are not yet written
};

}  // namespace weir::avro
