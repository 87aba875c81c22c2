// An entry of `sources` in weir.yaml. Texts may hold `${NAME}`: see variables.h.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "config/cron.h"
#include "config/registry.h"
#include "config/source_types.h"

namespace weir {

// Of any source but a registry.
struct ConnectorSettings {
  const SourceType* type = nullptr;
  std::map<std::string, std::string, std::less<>> values;  // of the type's keys that are given
  std::string context;                                     // if empty, the platform's own
  std::string ca_file;
  int timeout_seconds = 60;
  int attempts = 4;

  bool operator==(const ConnectorSettings&) const = default;
};

// How `weir serve` keeps up with a source.
struct Watch {
  std::optional<Cron> incremental;
  std::optional<Cron> full;
  std::string event_secret;  // signs its webhook's events; without one it takes none
  bool commits = true;       // or else Git is the truth, and a change is only drift

  bool operator==(const Watch&) const = default;
};

struct Source {
  std::string name;  // empty for one that is given as a URL or a path
  std::variant<RegistrySettings, ConnectorSettings> settings;
  std::vector<std::string> include;  // globs of subjects; if empty, all
  std::vector<std::string> exclude;
  Watch watch;

  // Null for a registry.
  const ConnectorSettings* connector() const { return std::get_if<ConnectorSettings>(&settings); }
  const SourceType& type() const;
  // The store's context for its subjects.
  std::string context() const;
  bool operator==(const Source&) const = default;
};

Result<Source> ParseSource(const Json& entry);

// The `name` of a source or a region.
Result<std::string> ReadEntryName(const Section& section);

}  // namespace weir
