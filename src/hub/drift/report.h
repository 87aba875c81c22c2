// `weir drift`: Git against each live source, and linked schemas against each other.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hub/discovery/report.h"
#include "hub/drift/drift.h"

namespace weir::hub {

struct SourceDrift {
  std::string name;
  std::string error;  // why it could not be read
  size_t compared = 0;
  std::vector<Drift> subjects;  // those that are in sync too

  Drift::Status status() const;
};

struct DriftReport {
  std::vector<SourceDrift> sources;
  std::vector<Drift> links;

  // Drift outweighs what is unknown.
  Drift::Status status() const;
};

// `found` is a recording, not committed, that has taken `before` to `after`.
SourceDrift DriftOfSource(const Discovery& found, const store::Store& before,
                          const store::Store& after);

// With `only_their_links`, links that have no end in one of the sources are left out. `go_on` may
// be null; its error makes a source unknown.
Result<DriftReport> FindDrift(const store::Store& store, const std::vector<Source>& sources,
                              bool only_their_links, const std::function<Status()>& go_on = {});

// As docs/drift.md describes it.
Json DriftReportAsJson(const DriftReport& report);

}  // namespace weir::hub
