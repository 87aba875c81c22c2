#include "hub/graph/export.h"

#include "graph/json.h"
#include "io/file.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

constexpr std::string_view kNodesFile = "nodes.json";
constexpr std::string_view kEdgesFile = "edges.json";

template <typename Item>
Status WriteList(const std::filesystem::path& file, size_t size, const Item& item) {
  std::string text = "[";
  for (size_t i = 0; i < size; ++i) text.append(i == 0 ? "\n" : ",\n").append(ToJson(item(i)));
  return WriteFileAtomically(file, text.append("\n]\n"));
}

Status MakeFolder(const std::filesystem::path& folder) {
  std::error_code failure;
  create_directories(folder, failure);
  if (failure) return Fail(ErrorKind::kIo, "{}: {}", folder.string(), failure.message());
  return {};
}

// In the repository's own list, which needs no commit.
Status IgnoreExports(const store::Store& store) {
  const std::filesystem::path file = store.private_folder() / "info" / "exclude";
  Result<std::string> rules = ReadFile(file);
  if (!rules && rules.error().kind != ErrorKind::kNotFound) return std::unexpected(rules.error());
  std::string text = rules.value_or("");
  const std::string wanted =
      Format("/{0}/{1}\n/{0}/{2}\n", store::kGraphFolder, kNodesFile, kEdgesFile);
  if (text.contains(wanted)) return {};
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  WEIR_RETURN_IF_ERROR(MakeFolder(file.parent_path()));
  return WriteFileAtomically(file, text + wanted);
}

}  // namespace

Result<std::filesystem::path> ExportGraph(const store::Store& store, const graph::Graph& graph,
                                          std::filesystem::path folder) {
  if (folder.empty()) {
    folder = store.root() / store::kGraphFolder;
    WEIR_RETURN_IF_ERROR(IgnoreExports(store));
  }
  WEIR_RETURN_IF_ERROR(MakeFolder(folder));
  WEIR_RETURN_IF_ERROR(WriteList(folder / kNodesFile, graph.size(), [&](size_t node) {
    return NodeAsJson(graph, static_cast<graph::NodeId>(node));
  }));
  WEIR_RETURN_IF_ERROR(WriteList(folder / kEdgesFile, graph.edges().size(), [&](size_t edge) {
    return EdgeAsJson(graph, graph.edges()[edge]);
  }));
  return folder;
}

}  // namespace weir::hub
