// Avro's schema resolution, over the model: whether a reader can read all that a writer can write.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compare/common/mode.h"
#include "compare/dialect.h"
#include "compare/rules.h"
#include "compare/sides.h"
#include "schema/schema.h"

namespace weir {

struct Mismatch {
  BreakRule rule;
  std::string detail;
};

// One direction between two schemas, which must outlive it. Each pair of types is judged once.
class Resolver {
 public:
  enum class Level {
    kMeaning,
    kWire,  // as a registry judges: a logical type is its carrier, and constraints are nothing
  };

  Resolver(const Schema& old_schema, const Schema& new_schema, Direction direction, Level level,
           Naming naming = Naming::kExact);

  // These give the first mismatch, however deep it lies.
  std::optional<Mismatch> Check(const Field& reader, const Field& writer);
  // For one of Branches(writer).
  std::optional<Mismatch> CheckBranch(const Field& reader, const Type& branch);

  // These leave out what is nested.
  std::optional<Mismatch> CheckNull(const Field& reader, const Field& writer) const;
  // Lengths, bounds and whatever else the fields say beside their types.
  std::optional<Mismatch> CheckValues(const Field& reader, const Field& writer) const;
  std::optional<Mismatch> CheckOuter(const Type& reader, const Type& writer) const;
  // For a field that the writer lacks.
  std::optional<Mismatch> CheckUnwritten(const Field& reader) const;

  // The branches of the reader's union that answer to the name of `written`, or have none as it
  // has none. On a wire no other can take it.
  std::span<const Type* const> Namesakes(const UnionType& choice, const Type& written);

  // A type as this level sees it.
  const Type& ReaderSees(const Type& type) const { return Seen(reader_schema_, type); }
  const Type& WriterSees(const Type& type) const { return Seen(writer_schema_, type); }

  // Whether it gave up on recursion that unfolds too far; its answers then mean nothing.
  bool too_deep() const { return too_deep_; }

 private:
  using Pair = std::pair<const Type*, const Type*>;
  using BranchesByName = std::unordered_map<std::string_view, std::vector<const Type*>>;

  std::optional<Mismatch> CheckTypes(const Type& reader, const Type& writer);
  std::optional<Mismatch> CheckInner(const Type& reader, const Type& writer);
  std::optional<Mismatch> CheckSymbols(const EnumType& reader, const EnumType& writer) const;
  std::optional<Mismatch> CheckNames(const Type& reader, const Type& writer) const;
  std::optional<Mismatch> CheckMaps(const Type& reader, const Type& writer) const;
  Mismatch CannotRead(BreakRule rule, const std::string& reader, const std::string& writer) const;
  const Type& Seen(const Schema& schema, const Type& type) const;

  const Schema& reader_schema_;
  const Schema& writer_schema_;
  std::string_view reader_side_;  // "OLD" or "NEW"
  std::string_view writer_side_;
  Dialect dialect_;
  Level level_;

  // A pair in progress is assumed to match. If it does not, the matches found since are forgotten.
  std::unordered_map<Pair, std::optional<Mismatch>, HashOfTwo> judged_;
  std::vector<Pair> matches_;
  std::unordered_map<const UnionType*, BranchesByName> unions_;
  size_t depth_ = 0;
  bool too_deep_ = false;
};

// What a field can hold besides null: a union's branches, nothing for the null type, or its type.
std::span<const TypePtr> Branches(const Field& field);

// The type that the wire holds: a logical type's carrier, or else the type itself.
const Type& Plain(const Type& type);

}  // namespace weir
