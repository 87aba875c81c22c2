// Arrow's types for a contract's properties, and the model's for Arrow's.
#pragma once

#include <arrow/type_fwd.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "contract/contract.h"
#include "schema/schema.h"

namespace weir::data {

// Finds the member of `parent` that a column's name stands for. Make one for all its columns.
class Members {
 public:
  explicit Members(const Property* parent);

  // Null if there is none, or no parent.
  const Property* Find(std::string_view name) const;

 private:
  std::unordered_map<std::string, const Property*> by_lower_name_;
};

// The keys found in a file's objects, in lower case. Lists and maps are passed through.
struct SeenKeys {
  std::string spelling;
  std::map<std::string, SeenKeys> members;
};

// The property of a list's elements or a map's values, or null.
const Property* ContentOf(const Property* container);

// The column that text is read into. `seen` is null unless the text is JSON Lines: there a struct
// has the members that were seen, and a value of which the contract says nothing is kept as JSON.
std::shared_ptr<arrow::Field> FieldFor(const Property& property, const SeenKeys* seen);
arrow::FieldVector FieldsFor(const Property& object, const SeenKeys* seen);

// Whether it is a string that holds any JSON value, as text.
bool HoldsJson(const arrow::Field& field);

TypePtr ModelType(const arrow::Field& field);
Schema ModelSchema(const arrow::Schema& schema);

}  // namespace weir::data
