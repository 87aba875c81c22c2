// What OpenLineage events say of a run, in a form that merges alike in any order.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "base/json.h"
#include "hub/observations/flows.h"

namespace weir::hub {

class RunFacts {
 public:
  // The numbers are stored.
  enum class About { kName, kType, kOwner, kCode, kCompleted, kInput, kOutput, kColumns };

  // `dataset` is DatasetAsJson of an input or an output, and null for the job's own facts. Of two
  // statements of one fact, that with the higher `order` holds. A null value withdraws a facet.
  //
  // kColumns is a list of [input, from, to, is masked, is indirect]. `to` is empty where a field
  // bears on all rows.
  void State(About about, const Json& dataset, int64_t order, Json value);
  void Merge(const RunFacts& other);
  // For statements that each tell everything: drops the datasets that the latest left out.
  void KeepLatestDatasets();

  std::string Text(About about) const;
  bool HasDatasets() const;
  bool Names(const Dataset& dataset) const;
  Result<Flow> AsFlow() const;

  Json Save() const;
  static Result<RunFacts> Load(const std::string& text);

 private:
  using Key = std::pair<About, std::string>;
  struct Statement {
    int64_t order = 0;
    Json value;
  };

  void Put(Key key, Statement statement);
  // Drops the statements about datasets that are older than `order`.
  void DropDatasetsBefore(int64_t order);

  std::map<Key, Statement> facts_;
};

}  // namespace weir::hub
