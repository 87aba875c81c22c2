#include "graph/drawing.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "graph/fields.h"

namespace weir::graph {
namespace {

// Beyond it a line says how deep it is, or the margins of a long chain would grow as its square.
constexpr size_t kDeepestMargin = 40;

struct Shape {
  std::string_view mermaid_open;
  std::string_view mermaid_close;
  std::string_view dot;
};

// By Label.
constexpr auto kShapes = std::to_array<Shape>({{"[/", "/]", "note"},
                                               {"[(", ")]", "cylinder"},
                                               {"[[", "]]", "cds"},
                                               {"{{", "}}", "hexagon"},
                                               {">", "]", "component"},
                                               {"([", "])", "box3d"},
                                               {"((", "))", "circle"},
                                               {"(", ")", "box"}});
static_assert(kShapes.size() == kLabelNames.size());

const Shape& ShapeOf(const Node& node) { return kShapes[static_cast<size_t>(node.label)]; }

bool IsControl(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

std::string Printable(std::string_view text) {
  std::string shown;
  for (const char c : text) shown += IsControl(c) ? "\\x" + ToHex({&c, 1}) : std::string(1, c);
  return shown;
}

// Mermaid has no escape but #code; and gives a meaning to much punctuation, even in quotes.
std::string MermaidText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    const bool is_special = std::string_view("\"#&<>`\\%;:$*{}[]|").contains(c);
    escaped += is_special ? Format("#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string DotText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
    if (c == '&') escaped += "amp;";
  }
  return escaped;
}

std::string TreeLine(const Graph& graph, const Step& step) {
  const Node& node = graph[step.node];
  std::vector<std::string> notes;
  if (!node.owner.empty()) notes.push_back(Format("owner {}", node.owner));
  if (node.is_pii) notes.emplace_back("personal data");
  if (node.is_protected) notes.emplace_back("protected");
  if (node.is_dropped) notes.emplace_back("dropped");
  if (!step.is_certain) notes.emplace_back("possibly");
  return Printable(Format("{} {}{}", Name(node.label), Title(graph, step.node),
                          notes.empty() ? "" : Format("  ({})", Join(notes, ", "))));
}

// Numbers for the nodes, which unlike ids are safe in any syntax.
std::unordered_map<NodeId, size_t> Numbers(const View& view) {
  std::unordered_map<NodeId, size_t> numbers;
  for (const View::Member& member : view.members) numbers.emplace(member.node, numbers.size());
  return numbers;
}

// An edge's type is not shown: half of them point against the arrow.
std::string_view Caption(const View::Link& link) {
  return link.carries == Carries::kValues    ? ""
         : link.carries == Carries::kNothing ? "indirect"
                                             : Name(link.carries);
}

}  // namespace

std::string DrawTree(const Graph& graph, const Reach& reach) {
  const std::vector<Step>& steps = reach.steps;
  std::vector<std::vector<size_t>> children(steps.size());
  std::vector<size_t> pending;  // a stack, since a chain may be far too long for recursion
  for (size_t index = steps.size(); index-- > 0;) {
    (steps[index].depth == 0 ? pending : children[steps[index].parent]).push_back(index);
  }
  std::string text;
  std::vector<bool> continues;  // for each level above: whether a sibling is still to come
  while (!pending.empty()) {
    const size_t index = pending.back();
    pending.pop_back();
    const Step& step = steps[index];
    if (step.depth > 0) {
      continues.resize(step.depth - 1);
      for (const bool bar : continues | std::views::take(kDeepestMargin)) {
        text += bar ? "│  " : "   ";
      }
      continues.push_back(children[step.parent].front() != index);
      text += continues.back() ? "├─ " : "└─ ";
      if (step.depth > kDeepestMargin) text += Format("[{}] ", step.depth);
    }
    text += TreeLine(graph, step) + '\n';
    pending.insert(pending.end(), children[index].begin(), children[index].end());
  }
  return text;
}

std::string DrawMermaid(const Graph& graph, const View& view) {
  const auto numbers = Numbers(view);
  std::string text = "flowchart LR\n";
  for (const View::Member& member : view.members) {
    const Node& node = graph[member.node];
    text += Format("  n{}{}\"{}<br>{}\"{}\n", numbers.at(member.node), ShapeOf(node).mermaid_open,
                   Name(node.label), MermaidText(Title(graph, member.node)),
                   ShapeOf(node).mermaid_close);
  }
  for (const View::Link& link : view.links) {
    text +=
        Format("  n{} {}{} n{}\n", numbers.at(link.source), link.is_assumed ? "-.->" : "-->",
               Caption(link).empty() ? "" : Format("|{}|", Caption(link)), numbers.at(link.target));
  }
  return text;
}

std::string DrawDot(const Graph& graph, const View& view) {
  const auto numbers = Numbers(view);
  std::string text = "digraph lineage {\n  rankdir=LR;\n";
  for (const View::Member& member : view.members) {
    const Node& node = graph[member.node];
    text += Format("  n{} [label=\"{}\\n{}\", shape={}];\n", numbers.at(member.node),
                   Name(node.label), DotText(Title(graph, member.node)), ShapeOf(node).dot);
  }
  for (const View::Link& link : view.links) {
    text += Format("  n{} -> n{} [label=\"{}\", style={}];\n", numbers.at(link.source),
                   numbers.at(link.target), Caption(link), link.is_assumed ? "dashed" : "solid");
  }
  return text + "}\n";
}

}  // namespace weir::graph
