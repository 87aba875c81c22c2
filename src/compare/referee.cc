#include "compare/referee.h"

#include <algorithm>

#include "base/limits.h"

namespace weir {
namespace {

using enum Direction;
using enum Resolver::Level;

Mismatch MissingPart(Direction direction) {
  return {BreakRule::kTypeMissing, Format("{} cannot read this type, which it lacks",
                                          direction == kBackward ? "NEW" : "OLD")};
}

}  // namespace

void AddBreak(const CompatibilityRule& rule, Break found, FieldDiff& row, Verdict& verdict) {
  found.rule = rule.id;
  found.advice = Advice(rule, found.direction);
  Flows(verdict, found.direction) = false;
  row.breaks.push_back(std::move(found));
  if (row.change == Change::kNone) row.change = Change::kTypeChanged;
}

Referee::Referee(const Schema& old_schema, const Schema& new_schema, Naming naming,
                 Comparison& result)
    : dialect_(Dialect::Between(old_schema, new_schema, naming)),
      meaning_{Resolver(old_schema, new_schema, kBackward, kMeaning, naming),
               Resolver(old_schema, new_schema, kForward, kMeaning, naming)},
      wire_{Resolver(old_schema, new_schema, kBackward, kWire),
            Resolver(old_schema, new_schema, kForward, kWire)},
      result_(result) {}

// What is right in meaning is right on the wire, so only a mismatch is put to a second resolver.
void Referee::Ask(size_t row, Direction direction, const auto& check) {
  std::optional<Mismatch> mismatch = check(Meaning(direction));
  if (!mismatch) return;
  if (!dialect_.has_wire) return Note(row, direction, *std::move(mismatch), /*on_wire=*/true);
  std::optional<Mismatch> refusal = check(Wire(direction));
  const bool on_wire = refusal.has_value();
  const bool understates = on_wire && (mismatch->rule == BreakRule::kMeaningChanged ||
                                       mismatch->rule == BreakRule::kConstraintTightened);
  Note(row, direction, *std::move(understates ? refusal : mismatch), on_wire);
}

void Referee::Note(size_t row, Direction direction, Mismatch mismatch, bool on_wire) {
  FieldDiff& blamed = result_.fields[row];
  AddBreak(RuleOf(mismatch.rule),
           {{.path = blamed.path, .detail = std::move(mismatch.detail)}, direction, on_wire},
           blamed, result_.verdict);
}

void Referee::CheckField(size_t row, Direction direction, const Field& reader,
                         const Field& writer) {
  Ask(row, direction, [&](Resolver& resolver) { return resolver.CheckNull(reader, writer); });
  Ask(row, direction, [&](Resolver& resolver) { return resolver.CheckValues(reader, writer); });
}

void Referee::CheckContainer(size_t row, Direction direction, const Type& reader,
                             const Type& writer) {
  if (std::optional<Mismatch> mismatch = Meaning(direction).CheckOuter(reader, writer)) {
    Note(row, direction, *std::move(mismatch), /*on_wire=*/true);
  }
}

void Referee::CheckBranch(size_t row, Direction direction, const Field& reader,
                          const Type& branch) {
  Ask(row, direction, [&](Resolver& resolver) { return resolver.CheckBranch(reader, branch); });
}

void Referee::CheckUnpaired(size_t row, Direction direction, const Field& reader,
                            const Field* source) {
  Ask(row, direction, [&](Resolver& resolver) {
    return source != nullptr ? resolver.Check(reader, *source) : resolver.CheckUnwritten(reader);
  });
}

void Referee::NoteMissingPart(size_t row, Direction direction) {
  Note(row, direction, MissingPart(direction), /*on_wire=*/true);
}

bool Referee::Takes(Direction direction, const Field& reader, const Type& branch) {
  return !Meaning(direction).CheckBranch(reader, branch);
}

Status Referee::Conclude(std::span<const Sides<Field>> roots) {
  if (dialect_.has_wire) {
    result_.wire_verdict = Verdict{};
    for (const Direction direction : kDirections) ConcludeWire(direction, roots);
  }
  if (std::ranges::none_of(meaning_, &Resolver::too_deep) &&
      std::ranges::none_of(wire_, &Resolver::too_deep)) {
    return {};
  }
  return Fail(ErrorKind::kLimit,
              "side by side, their recursion unfolds far beyond the limit of {} levels",
              kMaxNesting);
}

// The rows follow namesakes, while on the wire a union may give a value to another branch. So the
// whole has the last word.
void Referee::ConcludeWire(Direction direction, std::span<const Sides<Field>> roots) {
  const bool is_exact = dialect_.naming == Naming::kExact;
  if (is_exact && Flows(result_.verdict, direction)) return;
  std::optional<Mismatch> refusal;
  for (const Sides<Field> root : roots) {
    if (refusal) break;
    if (root.both()) {
      refusal = Wire(direction).Check(root.Reader(direction), root.Writer(direction));
    } else if ((direction == kBackward ? root.after : root.before) == nullptr) {
      refusal = MissingPart(direction);
    }
  }
  Flows(*result_.wire_verdict, direction) = !refusal;
  bool is_explained = false;
  for (FieldDiff& row : result_.fields) {
    for (Break& found : row.breaks) {
      if (found.direction != direction) continue;
      found.on_wire = found.on_wire && refusal;
      is_explained = is_explained || found.on_wire;
    }
  }
  if (refusal && !is_explained && is_exact) Note(0, direction, *std::move(refusal), true);
}

}  // namespace weir
