// Small contracts and tables, written on one line each.
#pragma once

#include <string>
#include <string_view>

#include "contract/plan.h"

namespace weir::testing {

// A contract with one object, `t`. `object` and `top` are further keys, in YAML's flow style.
std::string ContractText(std::string_view properties, std::string_view object = "",
                         std::string_view top = "");

// Spark's JSON for columns such as "id: long, tags: [string], m: {map: [string, long]}, s: {a:
// date}".
std::string TableJson(std::string_view columns);

Result<Plan> BindText(std::string_view contract, std::string_view columns,
                      std::string_view object = "");

// Weir's custom property, as a key of a mapping in flow style.
std::string Custom(std::string_view name, std::string_view value);

}  // namespace weir::testing
