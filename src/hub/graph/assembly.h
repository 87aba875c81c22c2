// A graph while it is being built: which node a name stands for, and which fields it has.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/builder.h"
#include "hub/observations/flows.h"
#include "hub/observations/subject_matcher.h"

namespace weir::hub {

// A node's further properties as text, without those that are null or empty.
std::string PropertiesText(std::initializer_list<Json::Member> properties);

class Assembly {
 public:
  using NodeId = graph::NodeId;

  // What the graph has of a subject.
  struct Entry {
    std::vector<NodeId> versions;  // none if all are deleted
    NodeId current = graph::kNoNode;
    NodeId dataset = graph::kNoNode;  // its own table, topic or API
    Json lineage;
    Json targets;
  };

  explicit Assembly(std::span<const store::Subject> all)
      : subjects(all), matcher(all), entries(all.size()) {}

  // Makes the subject's own dataset, if it can have one. `source` is its sourceInfo.
  void AddOwnDataset(size_t subject, const Json& source);
  // Its node, whether or not a stored subject defines it.
  NodeId NodeOf(Dataset dataset);
  NodeId NodeOf(const Flow& flow);

  // Has each of the subject's versions define the dataset, or be deployed to it.
  void Place(size_t subject, NodeId dataset);
  // Lets the dataset's columns be found among the schema's fields.
  void Describe(NodeId dataset, NodeId schema) { schemas_[dataset].push_back(schema); }
  const std::vector<NodeId>& SchemasOf(NodeId dataset) { return schemas_[dataset]; }

  // `is_plain` if it also goes by its path without the type's name.
  void AddField(const graph::Node& field, bool is_plain);

  struct Column {
    NodeId field;
    std::string rest;  // of its path, folded: empty unless it is nested in what was asked for
  };
  // The fields of a dataset or a schema at `path` and in it. If there is none, the nearest
  // around it that a schema has; or else one is made.
  std::vector<Column> ColumnsAt(NodeId owner, std::string_view path);
  // Each field by its folded path.
  using Columns = std::multimap<std::string, NodeId>;
  const Columns& ColumnsOf(NodeId owner) { return IndexOf(owner); }

  const std::span<const store::Subject> subjects;
  const SubjectMatcher matcher;
  std::vector<Entry> entries;  // in the order of `subjects`
  graph::Builder builder;
  std::vector<std::string> warnings;

 private:
  NodeId AddDataset(const Dataset& dataset, const std::string& id, const Json& source,
                    const graph::Node& schema);
  Columns& IndexOf(NodeId owner);

  std::unordered_map<NodeId, std::vector<NodeId>> schemas_;
  std::unordered_map<NodeId, std::vector<std::pair<NodeId, bool>>> fields_;  // of each schema
  std::unordered_map<NodeId, Columns> columns_;  // only of those that something is linked to
};

}  // namespace weir::hub
