// Turns what the resolvers find into the breaks and verdicts of a Comparison.
#pragma once

#include <array>
#include <span>

#include "compare/common/rule.h"
#include "compare/compare.h"
#include "compare/resolver.h"
#include "compare/sides.h"

namespace weir {

// Gives `found`, which lacks only its rule, to `row`, and lowers the verdict by meaning.
void AddBreak(const CompatibilityRule& rule, Break found, FieldDiff& row, Verdict& verdict);

// Each check blames the row of `result` that has the index `row`. All three arguments must outlive
// it.
class Referee {
 public:
  Referee(const Schema& old_schema, const Schema& new_schema, Naming naming, Comparison& result);

  // These leave out what is nested.
  void CheckField(size_t row, Direction direction, const Field& reader, const Field& writer);
  void CheckContainer(size_t row, Direction direction, const Type& reader, const Type& writer);

  void CheckBranch(size_t row, Direction direction, const Field& reader, const Type& branch);
  // For a field that reads another than the one it is listed with, or none.
  void CheckUnpaired(size_t row, Direction direction, const Field& reader, const Field* source);
  void NoteMissingPart(size_t row, Direction direction);

  // As CheckBranch, without blame.
  bool Takes(Direction direction, const Field& reader, const Type& branch);

  // Settles the registry's verdict on what was compared.
  Status Conclude(std::span<const Sides<Field>> roots);

 private:
  Resolver& Meaning(Direction direction) { return meaning_[static_cast<size_t>(direction)]; }
  Resolver& Wire(Direction direction) { return wire_[static_cast<size_t>(direction)]; }

  void Ask(size_t row, Direction direction, const auto& check);
  void Note(size_t row, Direction direction, Mismatch mismatch, bool on_wire);
  void ConcludeWire(Direction direction, std::span<const Sides<Field>> roots);

  Dialect dialect_;
  std::array<Resolver, 2> meaning_;  // by Direction
  std::array<Resolver, 2> wire_;
  Comparison& result_;
};

}  // namespace weir
