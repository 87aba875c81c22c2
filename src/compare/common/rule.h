#pragma once

#include <string_view>

namespace weir {

// One way in which a reader can fail to read a writer's data. The docs' rule reference is made of
// these rows.
struct CompatibilityRule {
  std::string_view id;              // "missing_default". Users' scripts match it
  std::string_view summary;         // when it applies, in one sentence
  std::string_view advice;          // what to do about it
  std::string_view forward_advice;  // where OLD is the reader, if that calls for other advice
};

}  // namespace weir
