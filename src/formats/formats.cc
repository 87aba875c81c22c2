#include "formats/formats.h"

#include <array>

#include "base/text.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"avro", "iceberg", "spark", "odcs"};

}  // namespace

std::string_view FormatName(SchemaFormat format) { return kNames[static_cast<size_t>(format)]; }

std::optional<SchemaFormat> ParseFormatName(std::string_view name) {
  if (EqualsIgnoringCase(name, "delta")) return SchemaFormat::kSpark;
  const auto* const found = std::ranges::find(kNames, ToLower(name));
  if (found == kNames.end()) return std::nullopt;
  return static_cast<SchemaFormat>(found - kNames.begin());
}

}  // namespace weir
