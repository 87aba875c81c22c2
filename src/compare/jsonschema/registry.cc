#include "compare/jsonschema/registry.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "compare/jsonschema/pair_check.h"
#include "compare/jsonschema/strings.h"
#include "schema/parts.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

// In the order of Node::Kind.
constexpr auto kKindWords = std::to_array<std::string_view>(
    {"open schema", "false", "null", "boolean", "number", "string", "array", "object", "enum",
     "const", "not", "allOf", "anyOf", "oneOf"});

std::string KindWord(const Node& node) {
  if (node.kinds == kIntegers) return "integer";
  return std::string(kKindWords[static_cast<size_t>(node.kind)]);
}

// Every string of the format `narrow` is of the format `wide`.
bool Includes(std::string_view wide, std::string_view narrow) {
  if (wide == narrow || (wide.starts_with("idn-") && wide.substr(4) == narrow)) return true;
  if (wide == "iri-reference") return narrow == "iri" || Includes("uri-reference", narrow);
  return narrow == "uri" && (wide == "iri" || wide == "uri-reference");
}

}  // namespace

std::string KindText(const Node& node) {
  constexpr size_t kMostWords = 4;
  if (!node.IsCombination() || node.branches.size() > kMostWords) return KindWord(node);
  std::vector<std::string> words;
  for (const Node* branch : node.branches) words.push_back(KindWord(*branch));
  if (node.kind == Kind::kAnyOf && words.size() > 1) return Join(words, " or ");
  return Format("{}({})", KindWord(node), Join(words, ", "));
}

Registry::Registry(const Trial& trial, Workspace& workspace)
    : writer_side(trial.writer_side()),
      reader_side(trial.reader_side()),
      space(workspace),
      budget(workspace.size),
      validator(budget),
      passing([this](const Node& writer, const Node& reader) {
        return PairCheck(*this, writer, reader, nullptr).Run();
      }) {}

bool Registry::Passes(const Node& writer, const Node& reader) {
  budget.Spend(1);
  return budget.Check() && (space.twins.Are(writer, reader) || passing.Holds(writer, reader));
}

PairCheck::PairCheck(Registry& registry, const Node& writer, const Node& reader,
                     const PairWalk<Node>::Step* step)
    : registry_(registry),
      writer_(writer),
      reader_(reader),
      step_(step),
      path_(step == nullptr ? "" : step->path) {}

bool PairCheck::Run() && {
  registry_.budget.Spend(1);
  if (step_ != nullptr && reader_.condition != nullptr) {
    AddDoubt(*reader_.condition, "condition_changed", path_,
             Detail("{0}'s if, then and else refuse values that {1} allows"));
  }
  if (writer_.kind == reader_.kind || (writer_.IsCombination() && reader_.IsCombination())) {
    CompareAlike();
  } else if (writer_.kind != Kind::kFalse && reader_.kind != Kind::kEmpty &&
             !(writer_.is_bytes && reader_.is_bytes) && !CompareWithBranch()) {
    Refuse("type_changed", path_, "it is {3} in {1}, and {2} in {0}", KindText(reader_),
           KindText(writer_));
  }
  return passes_;
}

void PairCheck::CompareAlike() {
  if (reader_.IsCombination()) return CompareCombinations();
  if (step_ != nullptr && writer_.kinds == kAnything && reader_.kinds != kAnything) {
    AddDoubt(registry_.space.graph.Add(Kind::kEmpty, reader_.kinds), "type_keyword_added", path_,
             Detail("{1} names no type, and {0} allows only {2}", KindText(reader_)));
  }
  CompareLimits();
  if (reader_.kind == Kind::kNumber) CompareNumbers();
  if (reader_.kind == Kind::kString) CompareStrings();
  if (reader_.kind == Kind::kArray) CompareArrays();
  if (reader_.kind == Kind::kObject) CompareObjects();
  if (reader_.ListsValues()) CompareValues();
  if (reader_.kind == Kind::kNot && !registry_.Passes(*reader_.branches[0], *writer_.branches[0])) {
    Refuse("not_type_extended", path_, "{0}'s not rules out more than {1}'s");
  }
}

void PairCheck::CompareLimits() {
  for (const Limit& read : reader_.limits) {
    const LimitKind& kind = *read.kind;
    const Limit* written = writer_.FindLimit(kind);
    if (written == nullptr) {
      Refuse(Format("{}_added", kind.rule), path_, "{0} has {2} {3}, and {1} has none",
             kind.keyword, read.text);
    } else if (kind.is_upper ? read.value < written->value : read.value > written->value) {
      Refuse(Format("{}_{}", kind.rule, kind.is_upper ? "decreased" : "increased"), path_,
             "{2} is {3} in {1}, and {4} in {0}", kind.keyword, written->text, read.text);
    }
  }
}

void PairCheck::CompareNumbers() {
  if (reader_.kinds == kIntegers && writer_.kinds != kIntegers) {
    Refuse("type_narrowed", path_, "{0}'s integer cannot read {1}'s number");
  }
  if (reader_.multiple_of == nullptr) return;
  if (writer_.multiple_of == nullptr) {
    return Refuse("multiple_of_added", path_, "{0} has multipleOf {2}, and {1} has none",
                  reader_.multiple_of->text());
  }
  const long double written = Magnitude(*writer_.multiple_of);
  const long double read = Magnitude(*reader_.multiple_of);
  if (IsMultiple(written, read)) return;
  Refuse(IsMultiple(read, written) ? "multiple_of_expanded" : "multiple_of_changed", path_,
         "multipleOf is {2} in {1}, and {3} in {0}", writer_.multiple_of->text(),
         reader_.multiple_of->text());
}

void PairCheck::CompareStrings() {
  if (reader_.pattern && !writer_.pattern) {
    Refuse("pattern_added", path_, "{0} has the pattern {2}, and {1} has none",
           ToJson(*reader_.pattern));
  } else if (reader_.pattern && reader_.pattern != writer_.pattern) {
    Refuse("pattern_changed", path_, "the pattern is {2} in {1}, and {3} in {0}",
           ToJson(*writer_.pattern), ToJson(*reader_.pattern));
  }
  if (step_ == nullptr) return;
  // No record shows these, since validators need not assert them.
  const auto flag = [&](std::string_view keyword, std::string_view written, std::string_view read) {
    registry_.found.obstacles.push_back(
        {RuleNamed("format_changed"), path_,
         Detail("{0} has the {2} {3}, and {1} has {4}", keyword, ToJson(read),
                written.empty() ? "none" : ToJson(written)),
         false});
  };
  if (SampleOfFormat(reader_.format) && !Includes(reader_.format, writer_.format)) {
    flag("format", writer_.format, reader_.format);
  }
  if (!reader_.encoding.empty() && reader_.encoding != writer_.encoding) {
    flag("contentEncoding", writer_.encoding, reader_.encoding);
  }
}

void PairCheck::CompareValues() {
  std::vector<std::string> lost;
  for (const auto& [key, value] : writer_.values) {
    if (!reader_.values.contains(key)) lost.push_back(ToJson(*value));
  }
  if (lost.empty()) return;
  const bool only_loses = reader_.values.size() + lost.size() == writer_.values.size();
  Refuse(only_loses ? "enum_array_narrowed" : "enum_array_changed", path_,
         "{0}'s {2} lacks {1}'s {3}", KindText(reader_), ListNames(lost));
}

void PairCheck::Descend(const Node& written, const Node& read, const std::string& path) {
  if (step_ == nullptr) {
    passes_ = passes_ && registry_.Passes(written, read);
  } else if (!registry_.space.twins.Are(written, read)) {
    registry_.walk.Add(written, read, path, step_);
  }
}

void PairCheck::AddDoubt(const Node& demand, std::string_view rule, const std::string& path,
                         std::string detail) {
  registry_.found.doubts.push_back(
      {&writer_, &demand, {RuleNamed(rule), path, std::move(detail), false}});
}

Node& PairCheck::NewDemand() { return registry_.space.graph.Add(reader_.kind); }

Result<Differences> Differ(const Trial& trial, const std::vector<Roots>& roots, Workspace& space) {
  Registry registry(trial, space);
  for (const auto& [writer, reader, path] : roots) {
    if (!space.twins.Are(*writer, *reader)) registry.walk.Add(*writer, *reader, path, nullptr);
  }
  while (const auto* step = registry.walk.Next()) {
    PairCheck(registry, *step->writer, *step->reader, step).Run();
    WEIR_RETURN_IF_ERROR(registry.budget.Check());
  }
  return std::move(registry.found);
}

}  // namespace weir::jsonschema
