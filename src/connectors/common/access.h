// A source's settings with their variables expanded. It holds secrets, and is never printed.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "config/source.h"
#include "net/connection.h"

namespace weir::connectors {

struct AccessOptions {
  std::filesystem::path root;  // what a relative path starts from
  // For a source that an API's caller has defined. It may then name only WEIR_SOURCE_* variables,
  // and a connector must take no credential from the machine and read no file that it names.
  bool is_untrusted = false;
};

inline constexpr std::string_view kSourceVariablePrefix = "WEIR_SOURCE_";

struct Access {
  std::string source;  // its name; empty if it has none
  std::map<std::string, std::string, std::less<>> values;
  net::ConnectionOptions connection;
  std::vector<std::string> secrets;
  AccessOptions options;

  // `source` is no registry.
  static Result<Access> Of(const Source& source, AccessOptions options);

  // `otherwise` if the key is not given.
  std::string Value(std::string_view key, std::string_view otherwise = "") const;
  // An http or https URL without a final slash, a user or a query.
  Result<std::string> BaseUrl(std::string_view key, std::string_view otherwise = "") const;
};

// What a server said, fit for a log.
std::string QuoteServer(std::string_view message, const std::vector<std::string>& secrets);

}  // namespace weir::connectors
