#include <algorithm>
#include <unordered_map>

#include "compare/jsonschema/pair_check.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

constexpr size_t kUnpaired = SIZE_MAX;

// Nodes, less any twin of an earlier one.
class DistinctNodes {
 public:
  DistinctNodes(const Nodes& nodes, Twins& twins) : twins_(twins) {
    for (const Node* node : nodes) {
      if (PlaceOf(*node) != kUnpaired) continue;
      places_.emplace(twins_.Fingerprint(*node), nodes_.size());
      nodes_.push_back(node);
    }
  }

  const Nodes& nodes() const { return nodes_; }

  // Of its twin.
  size_t PlaceOf(const Node& node) const {
    auto [place, end] = places_.equal_range(twins_.Fingerprint(node));
    while (place != end && !twins_.Are(*nodes_[place->second], node)) ++place;
    return place == end ? kUnpaired : place->second;
  }

 private:
  Twins& twins_;
  Nodes nodes_;
  std::unordered_multimap<size_t, size_t> places_;
};

// Gives each of few things a partner of its own among many, by augmenting paths.
class Matching {
 public:
  Matching(size_t many, std::function<bool(size_t, size_t)> fit)
      : fit_(std::move(fit)), partners_(many, kUnpaired), rounds_(many) {}

  // Of each of the many.
  const std::vector<size_t>& partners() const { return partners_; }
  void Pair(size_t one, size_t other) { partners_[other] = one; }
  bool Place(size_t one) {
    ++round_;
    return Augment(one);
  }

 private:
  // It starts at the same position, where an edited branch is likely to be.
  bool Augment(size_t one) {
    for (const bool displaces : {false, true}) {
      for (size_t i = 0; i < partners_.size(); ++i) {
        const size_t other = (one + i) % partners_.size();
        const bool is_taken = partners_[other] != kUnpaired;
        if (is_taken != displaces || rounds_[other] == round_ || !fit_(one, other)) continue;
        rounds_[other] = round_;
        if (is_taken && !Augment(partners_[other])) continue;
        partners_[other] = one;
        return true;
      }
    }
    return false;
  }

  std::function<bool(size_t, size_t)> fit_;
  std::vector<size_t> partners_;
  std::vector<size_t> rounds_;  // in which each was last tried
  size_t round_ = 0;
};

bool MayRecombine(const Node& writer, const Node& reader) {
  const bool one_written = writer.branches.size() == 1;
  const bool one_read = reader.branches.size() == 1;
  return writer.kind == reader.kind || reader.kind == Kind::kAnyOf ||
         (one_written && (one_read || reader.kind == Kind::kOneOf)) ||
         (writer.kind == Kind::kAllOf && one_read);
}

}  // namespace

bool PairCheck::CompareWithBranch() {
  const bool is_written = writer_.IsCombination();
  const Node& whole = is_written ? writer_ : reader_;
  const bool one_suffices = (whole.kind == Kind::kAllOf) == is_written;
  if (!whole.IsCombination() || (whole.branches.size() > 1 && !one_suffices)) return false;
  for (const Node* branch : whole.branches) {
    const Node& written = is_written ? *branch : writer_;
    const Node& read = is_written ? reader_ : *branch;
    if (!registry_.Passes(written, read)) continue;
    Descend(written, read, path_);
    return true;
  }
  ExplainByLikest(is_written ? reader_ : writer_, whole.branches, !is_written);
  return false;
}

void PairCheck::CompareCombinations() {
  if (!MayRecombine(writer_, reader_)) {
    return Refuse("combined_type_changed", path_, "it is {2} in {1}, and {3} in {0}",
                  KindText(writer_), KindText(reader_));
  }
  registry_.budget.Spend(writer_.branches.size() + reader_.branches.size());
  const DistinctNodes written(writer_.branches, registry_.space.twins);
  const DistinctNodes read(reader_.branches, registry_.space.twins);
  const size_t written_count = written.nodes().size();
  const size_t read_count = read.nodes().size();
  if (written_count < read_count && reader_.kind == Kind::kAllOf) {
    Refuse("product_type_extended", path_, "it is {2} in {1}, and {3} in {0}, with more branches",
           KindText(writer_), KindText(reader_));
  } else if (written_count > read_count && writer_.kind != Kind::kAllOf) {
    Refuse("sum_type_narrowed", path_, "it is {2} in {1}, and {3} in {0}, with fewer branches",
           KindText(writer_), KindText(reader_));
  }

  const bool few_written = written_count <= read_count;
  const Nodes& few = (few_written ? written : read).nodes();
  const DistinctNodes& many = few_written ? read : written;
  const auto sides = [&](size_t one, size_t other) {
    const Node* partner = many.nodes()[other];
    return few_written ? std::pair(few[one], partner) : std::pair(partner, few[one]);
  };
  Matching matching(many.nodes().size(), [&](size_t one, size_t other) {
    return registry_.Passes(*sides(one, other).first, *sides(one, other).second);
  });
  std::vector<size_t> changed;
  for (size_t one = 0; one < few.size(); ++one) {
    const size_t twin = many.PlaceOf(*few[one]);
    if (twin == kUnpaired) changed.push_back(one);
    if (twin != kUnpaired) matching.Pair(one, twin);
  }
  const auto left_over =
      std::ranges::find_if(changed, [&](size_t one) { return !matching.Place(one); });
  Nodes unpaired;
  for (size_t other = 0; other < many.nodes().size(); ++other) {
    if (const size_t one = matching.partners()[other]; one != kUnpaired) {
      Descend(*sides(one, other).first, *sides(one, other).second, path_);
    } else {
      unpaired.push_back(many.nodes()[other]);
    }
  }
  if (left_over == changed.end()) return;
  Refuse("combined_type_subschemas_changed", path_,
         few_written ? "no branch of {0}'s is left that can read {1}'s {2}"
                     : "no branch of {1}'s is left that {0}'s {2} can read",
         KindText(*few[*left_over]));
  ExplainByLikest(*few[*left_over], unpaired, few_written);
}

// A registry says only that no branch fits. Where one was clearly meant, this says why it does not.
void PairCheck::ExplainByLikest(const Node& node, const Nodes& others, bool is_written) {
  if (step_ == nullptr || std::ranges::count(others, node.kind, &Node::kind) != 1) return;
  const Node& likest = **std::ranges::find(others, node.kind, &Node::kind);
  Descend(is_written ? node : likest, is_written ? likest : node, path_);
}

}  // namespace weir::jsonschema
