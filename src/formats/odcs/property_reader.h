#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "formats/odcs/relationships.h"
#include "schema/schema.h"

namespace weir::odcs {

// Reads the properties of one contract's objects, and holds them together to base/limits.h.
class PropertyReader {
 public:
  // Before ODCS 3.1 had timestamps, `date` stood for them too.
  PropertyReader(bool has_timestamps, const RelationshipReader& relationships,
                 std::vector<Finding>& warnings)
      : has_timestamps_(has_timestamps), relationships_(relationships), warnings_(warnings) {}

  // The `properties` of an object or of a property.
  Result<StructType> ReadMembers(const Json& holder, const std::string& path, size_t depth);

 private:
  Result<Field> ReadProperty(const Json& property, const std::string& path, size_t depth);
  // Null unless the property has `properties`, `items` or `map`.
  Result<TypePtr> ReadContents(const Json& property, const std::string& path, size_t depth);
  void ReadReference(Field& field) const;

  bool has_timestamps_;
  const RelationshipReader& relationships_;
  std::vector<Finding>& warnings_;
  size_t count_ = 0;
};

// Fails unless each key that `mapping` has, of those that the model reads, is of the right kind.
Status CheckKinds(const Json& mapping, std::string_view path);
std::vector<std::string> ReadTags(const Json& mapping);

}  // namespace weir::odcs
