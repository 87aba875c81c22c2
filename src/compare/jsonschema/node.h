// A JSON Schema without its spelling: references are followed, drafts are levelled, and each node
// says one kind of thing. That is how a registry sees it, and its rules are about these kinds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "formats/jsonschema/keywords.h"

namespace weir::jsonschema {

struct Node;
using Nodes = std::vector<const Node*>;

enum class Measure { kValue, kLength, kItems, kMatches, kProperties };

struct LimitKind {
  std::string_view keyword;
  std::string_view rule;  // what the ids of its rules start with
  Measure measure;
  bool is_upper;
  bool is_exclusive = false;
};

inline constexpr auto kLimitKinds = std::to_array<LimitKind>({
    {"maximum", "maximum", Measure::kValue, true},
    {"minimum", "minimum", Measure::kValue, false},
    {"exclusiveMaximum", "exclusive_maximum", Measure::kValue, true, true},
    {"exclusiveMinimum", "exclusive_minimum", Measure::kValue, false, true},
    {"maxLength", "max_length", Measure::kLength, true},
    {"minLength", "min_length", Measure::kLength, false},
    {"maxItems", "max_items", Measure::kItems, true},
    {"minItems", "min_items", Measure::kItems, false},
    {"maxContains", "max_contains", Measure::kMatches, true},
    {"minContains", "min_contains", Measure::kMatches, false},
    {"maxProperties", "max_properties", Measure::kProperties, true},
    {"minProperties", "min_properties", Measure::kProperties, false},
});

struct Limit {
  const LimitKind* kind;
  long double value;
  std::string_view text;  // as written

  bool Admits(long double measured) const;
};

Limit MakeLimit(std::string_view keyword, long double value);

struct Property {
  const Node* node;
  bool has_default = false;
};

// The members whose names `name` allows, and what their values are.
struct Members {
  const Node* name = nullptr;
  const Node* value = nullptr;
};

struct Node {
  enum class Kind {
    kEmpty,
    kFalse,
    kNull,
    kBoolean,
    kNumber,
    kString,
    kArray,
    kObject,
    kEnum,
    kConst,
    kNot,
    kAllOf,
    kAnyOf,
    kOneOf,
  };

  Kind kind = Kind::kEmpty;
  Kinds kinds = kAnything;  // all, if the schema has a kind's keywords but no `type`
  bool is_literal = false;  // spelt `true` or `false`
  bool is_bytes = false;    // to Kafka Connect
  Nodes branches;           // of a combination, and the one of a `not`
  std::map<std::string, const Json*> values;  // of an enum or a const, by ValueKey
  std::vector<Limit> limits;
  // What it demands besides: its condition and its dependencies, each as an anyOf.
  Nodes implied;
  const Node* condition = nullptr;

  const Json* multiple_of = nullptr;
  std::optional<std::string_view> pattern;
  std::string_view format;
  std::string_view encoding;

  // Of arrays and objects.
  const Node* additional = nullptr;
  const Node* unevaluated = nullptr;
  const Node* scope = nullptr;  // the whole schema that `unevaluated` stands in

  bool is_tuple = false;
  bool is_unique = false;
  Nodes prefix;
  const Node* items = nullptr;  // unless it is a tuple
  const Node* contains = nullptr;

  std::map<std::string_view, Property> properties;
  std::set<std::string_view> required;
  std::vector<Members> patterns;
  const Node* names = nullptr;
  std::map<std::string_view, std::set<std::string_view>> dependent_names;
  std::map<std::string_view, const Node*> dependent_schemas;

  // No keyword says these. They spell out the opposite of a schema.
  bool is_way = false;             // to break a schema; it evaluates nothing
  const Node* excluded = nullptr;  // the value is none of this one's
  Members some_member;             // there is such a member
  size_t contains_from = 0;        // the positions that `contains` counts
  size_t contains_until = SIZE_MAX;

  bool IsCombination() const { return kind >= Kind::kAllOf; }
  bool ListsValues() const { return kind == Kind::kEnum || kind == Kind::kConst; }
  // Null if there is none.
  const Limit* FindLimit(const LimitKind& wanted) const;
  const Node* ItemAt(size_t position) const;
  // How many items must, and may, be what `contains` says.
  size_t LeastMatches() const;
  size_t MostMatches() const;
};

// Owns nodes.
class Graph {
 public:
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Node& Add(Node::Kind kind, Kinds kinds = kAnything);
  const Node* Combine(Node::Kind kind, Nodes branches);
  const Node* Not(const Node* node);
  const Node* Enum(std::vector<Json> values);
  // Strings that match; objects that have all of these members.
  const Node* Matching(std::string_view pattern);
  const Node* Having(std::set<std::string_view> names);

  // The names in an object's `properties`; those that are not, and match none of its patterns.
  const Node* DeclaredNames(const Node& object);
  const Node* OtherNames(const Node& object);

  const Node* anything() const { return anything_; }
  const Node* nothing() const { return nothing_; }
  const Node* any_string() const { return any_string_; }

 private:
  std::deque<Node> nodes_;
  std::deque<Json> values_;
  std::map<const Node*, const Node*> negations_;
  std::map<const Node*, const Node*> declared_names_;
  const Node* anything_;
  const Node* nothing_;
  const Node* any_string_;
};

// Equal exactly for values that JSON Schema holds equal, as it does 1 and 1.0.
std::string ValueKey(const Json& value);
// One kind: a number is an integer or a fraction.
Kinds ExactKind(const Json& value);
bool IsMultiple(long double value, long double divisor);

// Inclusive bounds on a count.
struct Span {
  size_t least = 0;
  size_t most = SIZE_MAX;
};
Span SpanOf(const Nodes& nodes, Measure measure);

}  // namespace weir::jsonschema
