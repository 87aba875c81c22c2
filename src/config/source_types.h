// The kinds of source, and the settings of each. weir.yaml, the API's guards and the UI's forms all
// follow this one table.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace weir {

struct SourceKey {
  enum class Kind {
    kText,
    kUrl,     // somewhere that Weir connects to
    kSecret,  // only ever `${NAME}`
    kPath,    // on the machine that runs Weir
    kCount,
    kFlag,
  };

  std::string_view name;
  Kind kind = Kind::kText;
  std::string_view help;
  bool required = false;
};

struct SourceType {
  std::string_view name;      // as `type` spells it
  std::string_view title;     // for people
  std::string_view platform;  // under which its subjects are stored
  std::vector<SourceKey> keys;
};

inline constexpr std::string_view kRegistrySource = "registry";

std::span<const SourceType> SourceTypes();
// In any letter case; null if there is none.
const SourceType* FindSourceType(std::string_view name);

}  // namespace weir
