// The metadata graph in memory. It never changes once it is built, so threads may share it.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace weir::graph {

using NodeId = uint32_t;
inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

enum class Label : uint8_t {
  kSchema,
  kTable,
  kKafkaTopic,
  kTransformation,
  kApi,
  kApplication,
  kRegion,
  kField,
};
inline constexpr auto kLabelNames = std::to_array<std::string_view>(
    {"Schema", "Table", "KafkaTopic", "Transformation", "Api", "Application", "Region", "Field"});

enum class EdgeType : uint8_t {
  // Data flows along these,
  kDefines,
  kDeployedTo,
  kHasField,
  kProducesTo,
  kWritesTo,
  // against these,
  kConsumesFrom,
  kReadsFrom,
  kReferences,
  kDerivedFrom,
  // and not over these.
  kEvolvedTo,
  kCompatibleWith,
};
inline constexpr auto kEdgeTypeNames = std::to_array<std::string_view>(
    {"DEFINES", "DEPLOYED_TO", "HAS_FIELD", "PRODUCES_TO", "WRITES_TO", "CONSUMES_FROM",
     "READS_FROM", "REFERENCES", "DERIVED_FROM", "EVOLVED_TO", "COMPATIBLE_WITH"});

// What a field gets of the one that it is derived from, the most revealing first.
enum class Carries : uint8_t { kValues, kMasked, kTokens, kNothing };
inline constexpr auto kCarriesNames =
    std::to_array<std::string_view>({"values", "masked", "tokens", "nothing"});

constexpr std::string_view Name(Label label) { return kLabelNames[static_cast<size_t>(label)]; }
constexpr std::string_view Name(EdgeType type) { return kEdgeTypeNames[static_cast<size_t>(type)]; }
constexpr std::string_view Name(Carries what) { return kCarriesNames[static_cast<size_t>(what)]; }

// Whether data lies there.
constexpr bool IsDataset(Label label) {
  return label == Label::kTable || label == Label::kKafkaTopic || label == Label::kApi;
}

struct Node {
  Label label = Label::kSchema;
  bool is_superseded : 1 = false;  // a Schema that is not its subject's latest
  bool is_dropped : 1 = false;     // a Table that its source no longer has, and its Schema
  bool is_implied : 1 = false;     // a Transformation that stands for a link that names none
  bool is_pii : 1 = false;         // a Field of personal data
  bool is_tagged : 1 = false;      // a Field that someone has recorded as such, or classified
  bool is_protected : 1 = false;   // a Field that a contract tokenizes or masks
  // In a file of several types: the bytes of a Field's name that are its type's, with the dot.
  uint16_t part_length = 0;
  NodeId holder = kNoNode;  // a Field's Schema; or its dataset, if no schema has the field

  std::string_view id;    // the same in every build
  std::string_view name;  // a Field's is its path
  std::string_view owner;
  std::string_view properties;  // any others, as a JSON object; may be empty
};

struct Edge {
  NodeId from = kNoNode;
  NodeId to = kNoNode;
  EdgeType type = EdgeType::kDefines;
  Carries carries = Carries::kValues;  // between fields
  // Between fields: only their names link them. From a consumer: it may read any field.
  bool is_assumed = false;
  bool drifts = false;  // between schemas that are meant to have one shape
};

enum class Toward : uint8_t { kDownstream, kUpstream };

// An edge that data flows over, as seen from one of its ends.
struct Arc {
  NodeId node;  // the other end
  Label label;  // of `node`, so that a walk can pass it over without fetching it
  EdgeType type;
  Carries carries;
  bool is_assumed;
};

class Graph {
 public:
  size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  std::optional<NodeId> Find(std::string_view id) const;

  // Both by `from`, then type, then `to`.
  std::span<const Edge> edges() const { return edges_; }
  std::span<const Edge> EdgesFrom(NodeId node) const;

  std::span<const Arc> Arcs(NodeId node, Toward toward) const {
    const Adjacency& side = sides_[static_cast<size_t>(toward)];
    return {side.arcs.data() + side.starts[node], side.arcs.data() + side.starts[node + 1]};
  }

  // By name.
  std::span<const NodeId> FieldsOf(NodeId holder) const;

 private:
  friend class Builder;

  // The arcs of node n are arcs[starts[n]] up to arcs[starts[n + 1]].
  struct Adjacency {
    std::vector<uint32_t> starts;
    std::vector<Arc> arcs;
  };

  std::unique_ptr<std::pmr::monotonic_buffer_resource> texts_;  // that the nodes point into
  std::vector<Node> nodes_;
  std::unordered_map<std::string_view, NodeId> by_id_;
  std::vector<Edge> edges_;
  std::array<Adjacency, 2> sides_;  // by Toward
  std::vector<NodeId> fields_;      // by holder, then name
};

}  // namespace weir::graph
