#pragma once

#include <filesystem>

#include "config/config.h"
#include "formats/formats.h"
#include "formats/name_style.h"
#include "hub/schema_source.h"

namespace weir::hub {

struct ConvertRequest {
  SchemaFormat target = SchemaFormat::kAvro;
  WriteOptions options;
  bool strict = false;                // a loss withholds the result
  std::filesystem::path output_file;  // if empty, the caller prints the text
  std::filesystem::path losses_file;
  std::optional<NameStyle> naming;
  std::filesystem::path store;   // whose type mappings apply; if empty, the enclosing repository
  std::optional<Config> config;  // in place of that store's
};

struct Converted : Conversion {
  bool withheld = false;
};

Result<Converted> Convert(const SchemaSource& source, ConvertRequest request);

// As --losses writes them.
Json LossesReport(const std::vector<Finding>& losses);

}  // namespace weir::hub
