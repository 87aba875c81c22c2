#include "compare/all_judges.h"

#include <algorithm>
#include <vector>

// Avro

// Protobuf

// JSON Schema

namespace weir {

std::span<const Judge> AllJudges() {
  static const std::vector<Judge> judges = {
      // Avro

      // Protobuf

      // JSON Schema
  };
  return judges;
}

const Judge* FindJudge(std::string_view format) {
  const std::span<const Judge> judges = AllJudges();
  const auto found = std::ranges::find(judges, format, &Judge::format);
  return found == judges.end() ? nullptr : &*found;
}

}  // namespace weir
