#pragma once

#include <deque>
#include <unordered_map>
#include <utility>

#include "base/json.h"
#include "base/result.h"
#include "compare/jsonschema/node.h"
#include "formats/jsonschema/references.h"

namespace weir::jsonschema {

// Makes nodes of the schemas in a Reading::source, which must outlive them. A keyword counts only
// in the drafts that have it, and a document without `$schema` is of draft 7, as in a registry.
class Loader {
 public:
  Loader(const Json& document, Graph& graph);

  Result<const Node*> Load(const Json& schema);
  // How many JSON values it has opened.
  size_t size() const { return references_.size(); }

 private:
  void NoteDraft(const Json& json, int draft);
  int DraftOf(const Json& schema) const;
  // Null if `schema` lacks the keyword, or its draft does.
  const Json* Get(const Json& schema, std::string_view keyword) const;
  bool IsAlias(const Json& schema) const;

  // The node is filled later, so that references may go in circles and need no stack.
  const Node* NodeOf(const Json& schema);
  const Node* Child(const Json& schema, std::string_view keyword);
  Nodes Children(const Json& list);
  void Fill(const Json& schema, Node& whole);
  void AddTypes(const Json& schema, const Node& whole, std::deque<Node>& parts);
  Node Shape(const Json& schema, Kinds kinds, const Node& whole);
  void AddLimits(const Json& schema, Kinds kinds, Node& node) const;
  void AddItems(const Json& schema, Node& node);
  void AddMembers(const Json& schema, Node& node);
  void AddCondition(const Json& schema, Node& node);

  Graph& graph_;
  References references_;
  int draft_;
  std::unordered_map<const Json*, int> other_drafts_;
  std::unordered_map<const Json*, const Node*> nodes_;
  std::deque<std::pair<const Json*, Node*>> unfilled_;
};

}  // namespace weir::jsonschema
