// `sources`, `regions` and `deployment` in weir.yaml: where schemas come from, and where they go.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "config/registry.h"
#include "config/source.h"

namespace weir {

struct Region {
  // Who numbers the schemas there.
  enum class Ids { kWeir, kRegistry };

  std::string name;
  RegistrySettings registry;  // its own, or those of the source that it names
  Ids ids = Ids::kWeir;

  // As `ids` spells it.
  std::string_view ids_name() const;
  bool operator==(const Region&) const = default;
};

// An entry with several patterns gives a rule for each.
struct DeploymentRule {
  std::string pattern;               // as written: `[:.context:]subject`
  std::string context = "*";         // a glob
  std::string subject;               // a glob
  std::vector<std::string> regions;  // sorted; may be empty

  bool operator==(const DeploymentRule&) const = default;
};

struct DeploymentSettings {
  std::vector<Source> sources;
  std::vector<Region> regions;
  std::vector<DeploymentRule> rules;

  bool operator==(const DeploymentSettings&) const = default;
};

// `root` is all of weir.yaml.
Result<DeploymentSettings> ParseDeploymentSettings(const Json& root);

// One entry of `regions`.
Result<Region> ParseRegion(const Json& entry, std::span<const Source> sources = {});

}  // namespace weir
