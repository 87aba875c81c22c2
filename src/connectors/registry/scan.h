// Reading all of a registry.
#pragma once

#include <functional>
#include <vector>

#include "connectors/registry/client.h"

namespace weir::connectors::registry {

// Subjects whose names start so are the working notes of `weir deploy`, and no scan lists them.
inline constexpr std::string_view kOwnSubjects = "_weir-deploy";

struct Contents {
  Entries entries;  // of every context, with those that are soft-deleted
  // Soft-deleted versions that the server lists but does not give; with the version 0, a subject.
  std::vector<Key> withheld;
};

// `go_on` is asked between requests, and its error ends the scan.
Result<Contents> Scan(Client& client, const std::function<Status()>& go_on = {});

}  // namespace weir::connectors::registry
