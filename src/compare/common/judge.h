// What a format gives to compare/compare.h when the model alone cannot tell its verdicts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "compare/common/mode.h"
#include "compare/common/rule.h"
#include "formats/common/reading.h"

namespace weir {

// Two schemas of one format, and which reads whose data.
struct Trial {
  const Reading& reader;
  const Reading& writer;
  Direction direction;

  // As messages call them.
  std::string_view reader_side() const { return direction == Direction::kBackward ? "NEW" : "OLD"; }
  std::string_view writer_side() const { return direction == Direction::kBackward ? "OLD" : "NEW"; }
};

struct Obstacle {
  const CompatibilityRule* rule = nullptr;
  // From the schema's root, as `inspect` spells it: with NEW's names, and OLD's for what NEW lacks.
  // In a file of several types it starts with the type's key in Schema::parts.
  std::string path;
  std::string detail;   // one sentence, without its full stop
  bool on_wire = true;  // a registry refuses it; or else only the meaning breaks
};

// A record that the writer's schema allows.
struct Witness {
  enum class Kind {
    kUnreadable,  // the reader refuses it
    kMisread,     // the reader takes it for something else
  };

  Json record;
  Kind kind = Kind::kUnreadable;
  std::optional<Json> avro_json;  // `record` in Avro's JSON encoding, which names union branches
  std::string part;               // the type that it is of, in a file of several
};

struct Judge {
  std::string_view format;                   // as Schema::format
  std::span<const CompatibilityRule> rules;  // all that `obstacles` reports

  // Empty if the reader can read all that the writer can write. Null leaves it to the model.
  Result<std::vector<Obstacle>> (*obstacles)(const Trial& trial) = nullptr;
  // For a trial that failed. Absent if none exists or none was found. May be null.
  std::optional<Witness> (*witness)(const Trial& trial) = nullptr;
};

}  // namespace weir
