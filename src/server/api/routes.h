// Weir's own API, under /api/v1. openapi.yaml describes it, and tests hold the two together.
#pragma once

#include <functional>
#include <mutex>
#include <semaphore>
#include <vector>

#include "hub/analytics/census.h"
#include "hub/browse/audit.h"
#include "hub/browse/subject_index.h"
#include "hub/graph/live_graph.h"
#include "hub/registry/registry.h"
#include "hub/service/alerter.h"
#include "hub/watch/watcher.h"
#include "server/http/route.h"
#include "state/database.h"

namespace weir::server {

// What the handlers share.
struct Api {
  hub::Registry& registry;
  hub::Alerter& alerter;
  state::Database& state;
  hub::Watcher& watcher;
  hub::LiveGraph& graph;
  std::function<ServerSettings()> settings;
  std::function<bool()> is_stopping;

  hub::CensusCache census;
  hub::SubjectIndex subjects;
  hub::StoreAudit audit;

  std::mutex deploying;
  std::mutex syncing;
  // Slow regions and sources must not take all the threads that writes need.
  std::counting_semaphore<> readers_of_others{4};
};

// `api` must outlive them.
std::vector<Route> ApiRoutes(Api& api);

}  // namespace weir::server
