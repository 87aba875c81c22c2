// What a footer's key-value metadata says of the fields, for which Parquet's schema has no place.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::parquet {

class Notes {
 public:
  // Takes Weir's own entry, and the docs in the schema that Spark, Avro or Iceberg left. An entry
  // that cannot be parsed is passed over: the file's schema does not depend on it.
  static Notes FromMetadata(const Json& key_values);
  Json ToMetadata() const;

  // A field's doc, tags and original name.
  void Keep(const std::string& path, const Field& field);
  void Restore(const std::string& path, Field& field) const;

 private:
  void CollectDocs(const Json& type, const std::string& path);

  std::map<std::string, Json> by_path_;
};

}  // namespace weir::parquet
