// Looks for a value that several schemas all allow. With a writer and the `not` of a reader, that
// is a witness.
//
// It builds the plainest value that the schemas' own keywords allow. If that fails a choice, such
// as an anyOf or a `not`, it commits to each way of meeting the choice in turn. Members and items
// are smaller searches of the same kind.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "compare/jsonschema/validator.h"
#include "compare/jsonschema/workspace.h"

namespace weir::jsonschema {

class Search {
 public:
  struct Outcome {
    std::optional<Json> value;  // confirmed by the validator
    bool is_certain = true;     // or else a value may exist although none was found
  };

  // All its runs share one Budget.
  explicit Search(Workspace& space);

  // A value that `writer` allows and `reader` refuses.
  Outcome Run(const Node& writer, const Node& reader);

 private:
  using Found = std::optional<Json>;

  // What a value has to satisfy on one way through the choices. It only grows, or is cut back.
  struct Demands {
    Kinds kinds = kAnything;
    Nodes shapes;                                               // each alone, as the validator says
    Nodes choices;                                              // null once committed to
    std::multimap<size_t, std::pair<const Node*, bool>> taken;  // by fingerprint; whether negated
    std::vector<decltype(taken)::iterator> trail;
  };
  struct Memo {
    Found value;
    size_t weight = 0;
    bool is_open = true;
    bool was_assumed = false;  // to have no value, while it was open
    bool is_certain = true;
  };

  Found Find(Nodes goal);
  void Forget(size_t kept);
  // False if the demands now contradict each other.
  bool Take(const Node& node, Demands& demands);
  bool Note(const Node& node, bool is_negated, Demands& demands);
  Found Explore(Demands& demands);
  std::optional<size_t> FailedChoice(const Demands& demands, const Json& value);
  Found Commit(const Node& choice, Demands& demands);
  Found Try(const Nodes& more, Demands& demands);
  Found Build(const Demands& demands);
  // Whether `value` certainly satisfies the shapes.
  bool Fits(const Nodes& shapes, const Json& value);
  Found GiveUp();

  // In search_members.cc.
  using Goals = std::map<std::string, Nodes, std::less<>>;  // of the members that are there
  Found BuildObject(const Nodes& shapes, size_t spare);
  Nodes MemberGoal(const Nodes& shapes, std::string_view name);
  bool AddMember(const Nodes& shapes, const Members& wanted, size_t count, Goals& goals);
  bool RulesOutOthers(const Node& shape, const Members& wanted);
  std::vector<std::string> OtherNames(const Nodes& shapes, const Node& wanted, size_t count);

  // In search_items.cc.
  Found BuildArray(const Nodes& shapes, size_t spare);
  Nodes ItemGoal(const Nodes& shapes, size_t position);
  bool AddMatches(const Nodes& shapes, const Node& asker, std::vector<Nodes>& goals);

  Graph& graph_;
  Twins& twins_;
  Budget budget_;
  Validator validator_;
  std::map<const Node*, const Node*> opposites_;
  std::map<Nodes, Memo> memos_;
  std::vector<decltype(memos_)::iterator> failures_;
  size_t levels_left_ = 0;
  size_t explorations_ = 0;  // that are under way
  size_t guesses_ = 0;       // how often it has given up
  bool was_cut_ = false;     // for want of levels
};

}  // namespace weir::jsonschema
