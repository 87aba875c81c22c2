// Arrow's nested arrays as the kernel's flat columns.
#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "contract/plan.h"
#include "guard/column.h"

namespace weir::data {

// The values at one path of a batch, in the order of their rows.
struct Flat {
  std::shared_ptr<arrow::Field> field;
  std::shared_ptr<arrow::Array> values;
  bool is_repeated = false;     // whether the path runs through a list or a map
  std::vector<int32_t> owners;  // if so, each value's row
  std::vector<uint8_t> hidden;  // not 0 beneath a NULL, where there is no value; empty if none is

  int32_t row(size_t i) const { return is_repeated ? owners[i] : static_cast<int32_t>(i); }
  bool is_hidden(size_t i) const { return !hidden.empty() && hidden[i] != 0; }
};

Flat Flatten(const arrow::RecordBatch& rows, const Path& path);

// Lends Arrow's memory where the layouts agree, and else its own, until the next call.
class Encoder {
 public:
  // Hidden values become NULL.
  ColumnView Encode(const Flat& flat, Encoding encoding);
  // In the encoding in which equal values are equal. Nested values become JSON text.
  ColumnView EncodeForComparing(const Flat& flat);

 private:
  std::span<const uint8_t> Nulls(const Flat& flat);
  std::span<const int64_t> Integers(const arrow::Array& values);
  std::span<const int64_t> Sizes(const arrow::Array& values);
  std::span<const int64_t> Repeats(const arrow::Array& values);

  std::vector<uint8_t> nulls_;
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
  std::vector<Int128> decimals_;
  TextColumn text_;
};

}  // namespace weir::data
