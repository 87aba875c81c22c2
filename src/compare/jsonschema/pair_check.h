// Private to registry.cc, which compares kinds and scalars, and the other registry_*.cc.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compare/common/pair_walk.h"
#include "compare/jsonschema/registry.h"
#include "compare/jsonschema/rules.h"
#include "compare/jsonschema/validator.h"

namespace weir::jsonschema {

struct Registry {
  Registry(const Trial& trial, Workspace& workspace);

  // Whether the registry lets `reader` read `writer`.
  bool Passes(const Node& writer, const Node& reader);

  const std::string_view writer_side;
  const std::string_view reader_side;
  Workspace& space;
  Budget budget;
  Validator validator;
  Relation passing;
  PairWalk<Node> walk;
  Differences found;
};

// Applies the rules to one pair of nodes. With a `step` it reports, and adds the inner pairs to the
// walk; without one it only gives the verdict.
class PairCheck {
 public:
  PairCheck(Registry& registry, const Node& writer, const Node& reader,
            const PairWalk<Node>::Step* step);

  bool Run() &&;

 private:
  void CompareAlike();
  void CompareLimits();
  void CompareNumbers();
  void CompareStrings();
  void CompareValues();

  // In registry_branches.cc. Returns whether a branch of one stands in for it.
  bool CompareWithBranch();
  void CompareCombinations();
  void ExplainByLikest(const Node& node, const Nodes& others, bool is_written);

  // In registry_members.cc.
  void CompareObjects();
  void CompareRequired();
  void CompareAdded(std::string_view name, const Property& property);
  void CompareDependencies();
  void DoubtNames();
  void CompareArrays();
  void CompareUndeclared(const Node* written, const Node* read, std::string_view rule,
                         std::string_view keyword, const std::string& path);
  // What a content model that is not open demands of an undeclared member; null if it is closed.
  const Node* CoverOf(const Node& node, std::string_view name);
  void CompareRemoved(const Node& written, const Node* cover, std::string_view noun,
                      const std::string& path);
  void CompareCovered(const Node& written, const Node& read, std::string_view rule,
                      const std::string& path);

  void Descend(const Node& written, const Node& read, const std::string& path);
  // In a detail, {0} is the reader's side, {1} the writer's, and the arguments follow.
  template <typename... Args>
  std::string Detail(std::string_view format, const Args&... args) const {
    return FormatArgs(format,
                      std::make_format_args(registry_.reader_side, registry_.writer_side, args...));
  }
  template <typename... Args>
  void Refuse(std::string_view rule, const std::string& path, std::string_view detail,
              const Args&... args) {
    passes_ = false;
    if (step_ == nullptr) return;
    registry_.found.obstacles.push_back({RuleNamed(rule), path, Detail(detail, args...)});
  }
  // Only with a step.
  void AddDoubt(const Node& demand, std::string_view rule, const std::string& path,
                std::string detail);
  // A node of the reader's kind that demands nothing yet.
  Node& NewDemand();

  Registry& registry_;
  const Node& writer_;
  const Node& reader_;
  const PairWalk<Node>::Step* const step_;
  const std::string path_;
  bool passes_ = true;
};

// For messages: "string", "integer or null", "enum".
std::string KindText(const Node& node);

}  // namespace weir::jsonschema
