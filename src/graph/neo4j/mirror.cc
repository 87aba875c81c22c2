#include "graph/neo4j/mirror.h"

#include <algorithm>
#include <map>
#include <utility>

#include "graph/json.h"
#include "graph/neo4j/client.h"
#include "store/sha256.h"

namespace weir::graph::neo4j {
namespace {

// The inverse of CONSUMES_FROM and READS_FROM, so that a path from a topic needs no turn.
constexpr std::string_view kConsumedBy = "CONSUMED_BY";
constexpr size_t kDigestLength = 20;
constexpr int kPageSize = 20'000;

constexpr auto kIndexes = std::to_array<std::string_view>({
    "CREATE CONSTRAINT weir_id IF NOT EXISTS FOR (n:Weir) REQUIRE n.id IS UNIQUE",
    "CREATE INDEX weir_subject IF NOT EXISTS FOR (n:Schema) ON (n.subject)",
});

// Labels and types cannot be parameters. Those that are put in here come from our own tables.
std::string WriteNodes(Label label) {
  return Format("UNWIND $rows AS row MERGE (n:Weir {{id: row.id}}) SET n = row, n:{}", Name(label));
}

std::string WriteEdges(std::string_view type) {
  return Format(
      "UNWIND $rows AS row MATCH (a:Weir {{id: row[0]}}) MATCH (b:Weir {{id: row[1]}}) "
      "MERGE (a)-[r:{}]->(b) SET r = row[2]",
      type);
}

// An edge that was not just written has an older digest.
std::string SealNodes() {
  std::string types(kConsumedBy);
  for (const std::string_view type : kEdgeTypeNames) types += Format("|{}", type);
  return Format(
      "UNWIND $rows AS row MATCH (n:Weir {{id: row[0]}}) SET n.weirDigest = row[1] "
      "WITH n, row MATCH (n)-[r:{}]->(:Weir) WHERE coalesce(r.weirDigest, '') <> row[1] DELETE r",
      types);
}

constexpr std::string_view kRemoveNodes =
    "UNWIND $rows AS id MATCH (n:Weir {id: id}) DETACH DELETE n";

struct Outgoing {
  std::string_view type;
  NodeId to;
  Json properties;
};

class Copier {
 public:
  Copier(const Graph& graph, Client client, size_t batch_size, const MirrorOptions& options)
      : graph_(graph), client_(std::move(client)), batch_size_(batch_size), options_(options) {}

  Result<Mirrored> Run() {
    for (const std::string_view index : kIndexes) WEIR_RETURN_IF_ERROR(client_.Run(index));
    WEIR_RETURN_IF_ERROR(Compare());
    for (const auto& [node, digest] : changed_) {
      WEIR_RETURN_IF_ERROR(Queue(WriteNodes(graph_[node].label), Properties(graph_, node)));
    }
    WEIR_RETURN_IF_ERROR(Flush());
    WEIR_RETURN_IF_ERROR(CopyEdges());
    const std::string seal = SealNodes();
    for (const auto& [node, digest] : changed_) {
      WEIR_RETURN_IF_ERROR(Queue(seal, Json::Array({graph_[node].id, digest})));
    }
    for (const std::string& id : removed_) {
      WEIR_RETURN_IF_ERROR(Queue(std::string(kRemoveNodes), id));
    }
    WEIR_RETURN_IF_ERROR(Flush());
    return Mirrored{changed_.size(), removed_.size(), graph_.size() - changed_.size(), edges_};
  }

 private:
  std::vector<Outgoing> OutgoingOf(NodeId node) const {
    std::vector<Outgoing> edges;
    for (const Edge& edge : graph_.EdgesFrom(node)) {
      edges.push_back({Name(edge.type), edge.to, Properties(graph_, edge)});
    }
    for (const Arc& arc : graph_.Arcs(node, Toward::kDownstream)) {
      if (arc.type != EdgeType::kConsumesFrom && arc.type != EdgeType::kReadsFrom) continue;
      const Edge inverted{arc.node, node, arc.type, arc.carries, arc.is_assumed};
      edges.push_back({kConsumedBy, arc.node, Properties(graph_, inverted)});
    }
    return edges;
  }

  // The order of edges depends on the rest of the graph, and must not count.
  std::string DigestOf(NodeId node) const {
    std::vector<std::string> lines;
    for (const auto& [type, to, properties] : OutgoingOf(node)) {
      lines.push_back(Format("{}{}{}\n", type, ToJson(properties), ToJson(graph_[to].id)));
    }
    std::ranges::sort(lines);
    std::string text = ToJson(Properties(graph_, node));
    for (const std::string& line : lines) text += line;
    return store::Sha256(text).substr(0, kDigestLength);
  }

  Status CheckInterrupted() const {
    if (!options_.interrupted || !options_.interrupted()) return {};
    return Fail(ErrorKind::kIo, "the mirror was interrupted");
  }

  // Neo4j's digests by node, and none for one that it lacks.
  Result<std::vector<std::optional<std::string>>> ReadDigests() {
    std::vector<std::optional<std::string>> digests(graph_.size());
    for (std::string after;;) {
      WEIR_RETURN_IF_ERROR(CheckInterrupted());
      WEIR_ASSIGN_OR_RETURN(const Json reply,
                            client_.Run("MATCH (n:Weir) WHERE n.id > $after "
                                        "RETURN n.id, n.weirDigest ORDER BY n.id LIMIT $limit",
                                        Json::Object({{"after", after}, {"limit", kPageSize}})));
      const std::vector<Json>& rows = reply["data"]["values"].items();
      for (const Json& row : rows) {
        if (row.items().size() != 2) return Fail(ErrorKind::kIo, "Neo4j sent a malformed row");
        after = row.items()[0].text();
        if (const std::optional<NodeId> node = graph_.Find(after)) {
          digests[*node] = row.items()[1].text();
        } else {
          removed_.push_back(after);
        }
      }
      if (rows.size() < kPageSize) return digests;
    }
  }

  Status Compare() {
    WEIR_ASSIGN_OR_RETURN(auto digests, ReadDigests());
    // A node that someone has deleted took the edges that led to it along.
    std::vector<bool> lost_edges(graph_.size(), options_.rebuilds);
    for (const Edge& edge : graph_.edges()) {
      const bool is_inverted =
          edge.type == EdgeType::kConsumesFrom || edge.type == EdgeType::kReadsFrom;
      if (!digests[edge.to]) lost_edges[edge.from] = true;
      if (!digests[edge.from] && is_inverted) lost_edges[edge.to] = true;
    }
    for (NodeId node = 0; node < graph_.size(); ++node) {
      std::string digest = DigestOf(node);
      if (lost_edges[node] || digests[node] != digest) {
        changed_.emplace_back(node, std::move(digest));
      }
    }
    return {};
  }

  Status CopyEdges() {
    for (const auto& [node, digest] : changed_) {
      for (auto& [type, to, properties] : OutgoingOf(node)) {
        properties.Add("weirDigest", digest);
        WEIR_RETURN_IF_ERROR(Queue(WriteEdges(type), Json::Array({graph_[node].id, graph_[to].id,
                                                                  std::move(properties)})));
        ++edges_;
      }
    }
    return Flush();
  }

  Status Queue(const std::string& statement, Json row) {
    std::vector<Json>& rows = queued_[statement];
    rows.push_back(std::move(row));
    return rows.size() < batch_size_ ? Status() : Send(statement, rows);
  }

  Status Flush() {
    for (auto& [statement, rows] : queued_) {
      if (!rows.empty()) WEIR_RETURN_IF_ERROR(Send(statement, rows));
    }
    return {};
  }

  Status Send(const std::string& statement, std::vector<Json>& rows) {
    WEIR_RETURN_IF_ERROR(CheckInterrupted());
    Json parameters = Json::Object();
    parameters.Add("rows", Json::Array(std::exchange(rows, {})));
    WEIR_RETURN_IF_ERROR(client_.Run(statement, std::move(parameters)));
    return {};
  }

  const Graph& graph_;
  Client client_;
  const size_t batch_size_;
  const MirrorOptions& options_;
  std::vector<std::pair<NodeId, std::string>> changed_;  // with their new digests
  std::vector<std::string> removed_;
  std::map<std::string, std::vector<Json>> queued_;  // by statement
  size_t edges_ = 0;
};

}  // namespace

Result<Mirrored> Mirror(const Graph& graph, const Neo4jSettings& settings,
                        const MirrorOptions& options) {
  WEIR_ASSIGN_OR_RETURN(Client client, Client::Open(settings, Client::Purpose::kMirror));
  return Copier(graph, std::move(client), settings.batch_size, options).Run();
}

}  // namespace weir::graph::neo4j
