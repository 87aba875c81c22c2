// Bringing the regions' registries up to a store.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "config/config.h"
#include "hub/deploy/report.h"
#include "store/store.h"
#include "store/writer.h"

namespace weir::hub {

struct DeployOptions {
  std::vector<std::string> regions;  // if empty, all
  bool dry_run = false;              // only read the regions: this is the plan, and the sync status
  std::string variable_prefix;       // that every `${NAME}` in a region's settings must have
  // Asked between requests. Once it says yes, modes are put back and the run ends as failed.
  std::function<bool()> interrupted;
  std::vector<std::string> drop_columns;  // of Iceberg tables: "lake.shop.orders.fax"
};

// `store` and `config` must be released ones. It blocks on the network, and never writes the store.
// What goes wrong with a region is in the report. An error means that none was touched: kNotFound
// for an unknown region, kInvalid if there are no regions or rules, or if rules tie.
Result<DeployReport> Deploy(const store::Store& store, const Config& config,
                            const DeployOptions& options);

// The error that Deploy would give, if any. It connects nowhere.
Status CheckDeployment(const store::Store& store, const Config& config,
                       const DeployOptions& options);

// Gives `writer` the ids that regions with `ids: registry` chose, as `regionalIds` in subject.json.
// Returns the message to commit them with, which is empty if nothing is new.
Result<std::string> StageRegionalIds(store::Writer& writer, const DeployReport& report);

}  // namespace weir::hub
