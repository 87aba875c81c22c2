// An Open Data Contract Standard file, 3.0 to 3.2, as the rules and protections that it states.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "contract/protection.h"
#include "contract/rule.h"
#include "contract/threshold.h"

namespace weir {

enum class LogicalType {
  kString,
  kInteger,
  kNumber,
  kBoolean,
  kDate,
  kTimestamp,
  kTime,
  kArray,
  kObject,
  kMap,
  kVector,
};
inline constexpr std::array<std::string_view, 11> kLogicalTypeNames = {
    "string", "integer", "number", "boolean", "date",  "timestamp",
    "time",   "array",   "object", "map",     "vector"};

// What a property says of its type.
struct DeclaredType {
  std::optional<LogicalType> logical;
  std::string physical;
  std::string format;  // "i32", "email" or "yyyy-MM-dd"
  std::optional<int> precision;
  std::optional<int> scale;
  std::optional<bool> has_zone;
  std::string default_zone;

  bool is_temporal() const {
    return logical == LogicalType::kDate || logical == LogicalType::kTimestamp ||
           logical == LogicalType::kTime;
  }
};

// One of the contract's objects, a property of one, a list's items, or a map's keys or values.
struct Property {
  std::string id;
  std::string name;
  std::string physical_name;  // `name`, unless it says otherwise
  int line = 0;
  DeclaredType type;
  Action on_fail = Action::kReject;  // its own, or else inherited
  std::optional<int> key_position;   // present for a part of the primary key
  std::optional<Protection> protection;
  std::vector<Rule> rules;

  std::vector<Property> properties;
  bool is_open = true;          // it lists no properties, and so allows any
  std::vector<Property> items;  // none or one
  std::vector<Property> entry;  // none, or a map's key and value

  Threshold max_failed;  // of an object: its own maxFailedPercent, or else the contract's
};

struct Contract {
  std::string id;
  std::string version;
  bool has_timestamps = true;  // ODCS 3.0 does not, and calls them dates
  std::vector<Property> objects;
};

// `bytes` is the file as saved, in YAML or JSON. Errors start with the line.
Result<Contract> ReadContract(std::string_view bytes);

// By name or physical name; with an empty `name`, the only one.
Result<const Property*> FindObject(const Contract& contract, std::string_view name);

}  // namespace weir
