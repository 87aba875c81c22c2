// Relations between nodes that may contain themselves.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compare/jsonschema/node.h"

namespace weir::jsonschema {

// The largest relation that a test allows: a pair holds until its test fails. The test asks Holds
// about inner pairs, and is run again if one of those answers turns out wrong. So cycles are safe,
// and chains of any length need little stack.
class Relation {
 public:
  using Test = std::function<bool(const Node&, const Node&)>;

  explicit Relation(Test test) : test_(std::move(test)) {}

  // Final, unless the test is what asks.
  bool Holds(const Node& a, const Node& b);

 private:
  struct Entry {
    const Node* a;
    const Node* b;
    bool holds = true;
    bool is_queued = false;
    std::vector<Entry*> askers;
  };

  void Run(Entry& entry);
  void Enqueue(Entry& entry);

  Test test_;
  std::map<std::pair<const Node*, const Node*>, Entry> entries_;
  std::vector<Entry*> running_;
  std::deque<Entry*> queue_;
};

// Tells nodes that say the same in the same way, annotations aside.
class Twins {
 public:
  Twins();
  Twins(const Twins&) = delete;
  Twins& operator=(const Twins&) = delete;

  bool Are(const Node& a, const Node& b);
  // The same for twins.
  size_t Fingerprint(const Node& node) { return Fingerprint(node, kLevels - 1); }

 private:
  static constexpr size_t kLevels = 4;

  struct Outline {
    std::string label;  // all but the children
    Nodes children;
    std::array<size_t, kLevels> fingerprints{};  // by how many levels they cover; 0 if unknown
  };

  Outline& OutlineOf(const Node& node);
  size_t Fingerprint(const Node& node, size_t levels);

  std::unordered_map<const Node*, Outline> outlines_;
  Relation relation_;
};

}  // namespace weir::jsonschema
