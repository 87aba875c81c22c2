// Reads text and JSON as values of one type.
#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.h"
#include "contract/contract.h"
#include "data/number_text.h"
#include "data/time_text.h"

namespace weir::data {

// The default is how programs write.
struct TextStyle {
  NumberStyle numbers;
  std::optional<DateOrder> date_order;
  bool hex_binary = false;  // or else base64
};

// Each call appends one value to a builder of the field's type, with NULL for what does not fit.
// Many threads may share a reader.
class ValueReader {
 public:
  // `property` may be null.
  static Result<ValueReader> Make(const arrow::Field& field, const Property* property,
                                  const TextStyle& style);

  // For a nested type, the text is JSON.
  Reading AppendText(std::string_view text, arrow::ArrayBuilder& builder) const;
  // Whether all of it fits.
  bool AppendJson(const Json& value, arrow::ArrayBuilder& builder) const;

  bool is_temporal() const { return times_.has_value(); }

 private:
  Reading AppendScalar(std::string_view text, arrow::ArrayBuilder& builder) const;
  bool AppendStruct(const Json& object, arrow::ArrayBuilder& builder) const;
  bool AppendMap(const Json& object, arrow::ArrayBuilder& builder) const;

  std::shared_ptr<arrow::DataType> type_;
  bool holds_json_ = false;
  TextStyle style_;
  std::optional<TimeReader> times_;
  std::vector<ValueReader> children_;  // a struct's members, an element, or a key and a value
  std::unordered_map<std::string, int> positions_;  // of a struct's members, by lower-case name
};

}  // namespace weir::data
