// Copies a server's graphs to Neo4j from a thread of its own, so that nothing waits for Neo4j.
#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "config/neo4j.h"
#include "hub/graph/build.h"

namespace weir::hub {

// Safe from any thread.
class LiveMirror {
 public:
  // `warn` is told when copying starts to fail. It is tried again, at growing intervals.
  explicit LiveMirror(std::function<void(const std::string&)> warn);
  LiveMirror(const LiveMirror&) = delete;
  LiveMirror& operator=(const LiveMirror&) = delete;
  ~LiveMirror();

  // It takes the place of any that still waits. Without `settings`, copying stops.
  void Offer(std::shared_ptr<const StoreGraph> built, std::optional<Neo4jSettings> settings);
  // Copies the last graph again; with `rebuilds`, all of it.
  void Repeat(bool rebuilds);

  // {pending, commit, syncedAt, error, last}; null without settings.
  Json Describe() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
  std::thread worker_;
};

}  // namespace weir::hub
