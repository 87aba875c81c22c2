#pragma once

#include <string>
#include <string_view>

#include "formats/common/writing.h"
#include "formats/odcs/declaration.h"
#include "formats/odcs/relationships.h"

namespace weir::odcs {

// Writes the properties of one table, which FitToTable made.
class PropertyWriter {
 public:
  // `is_own` says that the schema was read from a contract.
  PropertyWriter(std::string_view table, bool is_own, const RelationshipWriter& relationships,
                 Losses& losses)
      : table_(table), is_own_(is_own), relationships_(relationships), losses_(losses) {}

  Json WriteMembers(const StructType& members, const std::string& path);

 private:
  // `property` has its names already, unless it is a list's items.
  Json WriteProperty(const Field& field, const std::string& path, Json property);
  Declaration DeclarationOf(const Field& field) const;
  void WriteKeys(const Field& field, const std::string& path, Json& property);
  void WriteContents(const Type& type, const std::string& path, Json& property);

  std::string_view table_;
  bool is_own_;
  const RelationshipWriter& relationships_;
  Losses& losses_;
};

}  // namespace weir::odcs
