#include "cli/graph_output.h"

#include "cli/output.h"
#include "graph/drawing.h"

namespace weir::cli {

Result<hub::StoreGraph> LoadGraph(const Arguments& arguments, const hub::GraphOptions& options) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(arguments.Value("--store")));
  WEIR_ASSIGN_OR_RETURN(hub::StoreGraph built, hub::BuildGraph(store, options));
  for (const std::string& warning : built.warnings) Warn(warning);
  return built;
}

Option DrawingFormatOption() {
  Option option = FormatOption();
  option.choices.insert(option.choices.end(), {"tree", "mermaid", "dot"});
  return option;
}

bool WantsTree(const Arguments& arguments) {
  return WantsText(arguments) || arguments.Value("--format") == "tree";
}

bool PrintDiagram(const Arguments& arguments, const graph::Graph& graph,
                  std::span<const graph::Reach> reaches) {
  const std::string format = arguments.Value("--format");
  if (format != "mermaid" && format != "dot") return false;
  const graph::View view = graph::View::Of(graph, reaches);
  Print(format == "dot" ? DrawDot(graph, view) : DrawMermaid(graph, view));
  return true;
}

std::string NodeCell(const Json& node) {
  if (node["holderName"].is_null()) return node["name"].text();
  return Format("{}: {}", node["holderName"].text(), node["name"].text());
}

}  // namespace weir::cli
