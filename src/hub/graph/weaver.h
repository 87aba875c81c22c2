// Draws the edges over which data passes, between datasets and between their fields.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "hub/graph/assembly.h"

namespace weir::hub {

class Weaver {
 public:
  using NodeId = graph::NodeId;

  explicit Weaver(Assembly& assembly) : assembly_(assembly) {}

  // `flow` must outlive this.
  void AddFlow(const Flow& flow);

  // Data passes from one node to another: over `jobs`, or if there are none, in a way that nobody
  // has named. `columns` is a list of {from, to}.
  void AddPassage(NodeId from, NodeId to, const Json& columns, std::span<const NodeId> jobs = {});
  // `to` is meant to have the shape of `from`.
  void AddLikeness(NodeId from, NodeId to);

  // What it draws depends on whether anyone has said which columns pass, so it comes last.
  void Finish();

 private:
  struct Passage {
    NodeId from;
    NodeId to;
    std::vector<NodeId> jobs;
  };
  struct Guess {
    NodeId from;
    NodeId to;
    std::span<const std::string> fields;  // of `from`; if empty, all
  };

  void Read(NodeId consumer, NodeId dataset, bool is_assumed);
  void Write(NodeId producer, NodeId dataset);
  // False if the dataset has a schema, and that lacks the column.
  bool ReadColumn(NodeId reader, NodeId dataset, std::string_view path);
  void LinkColumns(NodeId from, std::string_view source, NodeId to, std::string_view target,
                   graph::Carries carries);
  void LinkNamesakes(const Guess& guess);
  void LinkSchemas(NodeId from, NodeId to, bool is_assumed);
  void Draw(const Passage& passage);

  Assembly& assembly_;
  std::set<std::pair<NodeId, NodeId>> traced_;  // the datasets between which columns are linked
  std::vector<Passage> passages_;
  std::vector<Guess> guesses_;
};

}  // namespace weir::hub
