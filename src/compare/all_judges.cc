#include "compare/all_judges.h"

#include <algorithm>
#include <vector>

// Avro

// Protobuf
#include "compare/protobuf/judge.h"

// JSON Schema
#include "compare/jsonschema/judge.h"

namespace weir {

std::span<const Judge> AllJudges() {
  static const std::vector<Judge> judges = {
      // Avro

      // Protobuf
      protobuf::MakeJudge(),

      // JSON Schema
      jsonschema::MakeJudge(),
  };
  return judges;
}

const Judge* FindJudge(std::string_view format) {
  const std::span<const Judge> judges = AllJudges();
  const auto found = std::ranges::find(judges, format, &Judge::format);
  return found == judges.end() ? nullptr : &*found;
}

}  // namespace weir
