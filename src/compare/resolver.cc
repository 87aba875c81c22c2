#include "compare/resolver.h"

#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "base/text.h"
#include "compare/field_index.h"
#include "compare/promotion.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir {
namespace {

using enum BreakRule;

// Two recursive schemas can unfold far deeper than either is nested.
constexpr size_t kMaxDepth = 5 * kMaxNesting;

const Type& Plain(const Type& type) { return *(type.carrier ? type.carrier.get() : &type); }

// A map that is encoded as a list of records answers to their name.
const Type& NameBearer(const Type& type) {
  const auto* entries = type.carrier ? type.carrier->As<ListType>() : nullptr;
  return *(entries != nullptr ? entries->element.type.get() : &type);
}

// Where a reader's union is the likeliest to take `branch`, and to explain why it does not.
bool IsCounterpart(const Type& candidate, const Type& branch) {
  return candidate.shape.index() == branch.shape.index() &&
         ShortName(candidate.name) == ShortName(branch.name);
}

}  // namespace

std::vector<const Type*> Branches(const Field& field) {
  if (field.type->Is<NullType>()) return {};
  const auto* choice = field.type->As<UnionType>();
  if (choice == nullptr) return {field.type.get()};
  std::vector<const Type*> branches;
  branches.reserve(choice->branches.size());
  for (const TypePtr& branch : choice->branches) branches.push_back(branch.get());
  return branches;
}

Resolver::Resolver(const Schema& old_schema, const Schema& new_schema, Direction direction,
                   Level level)
    : reader_schema_(direction == Direction::kBackward ? new_schema : old_schema),
      writer_schema_(direction == Direction::kBackward ? old_schema : new_schema),
      reader_side_(direction == Direction::kBackward ? "NEW" : "OLD"),
      writer_side_(direction == Direction::kBackward ? "OLD" : "NEW"),
      dialect_(Dialect::Between(old_schema, new_schema)),
      level_(level) {}

std::optional<Mismatch> Resolver::Check(const Field& reader, const Field& writer) {
  if (auto mismatch = CheckNull(reader, writer)) return mismatch;
  for (const Type* branch : Branches(writer)) {
    if (auto mismatch = CheckBranch(reader, *branch)) return mismatch;
  }
  return CheckLength(reader, writer);
}

std::optional<Mismatch> Resolver::CheckBranch(const Field& reader, const Type& branch) {
  const Type& written = Seen(writer_schema_, branch);
  const auto* choice = reader.type->As<UnionType>();
  if (choice == nullptr) return CheckTypes(Seen(reader_schema_, *reader.type), written);
  std::optional<Mismatch> closest;
  for (const bool counterparts : {true, false}) {
    for (const TypePtr& option : choice->branches) {
      const Type& candidate = Seen(reader_schema_, *option);
      if (IsCounterpart(candidate, written) != counterparts) continue;
      auto mismatch = CheckTypes(candidate, written);
      if (!mismatch) return std::nullopt;
      if (counterparts) closest = std::move(mismatch);
    }
  }
  return closest.value_or(CannotRead(kMissingBranch, "union", BranchName(written)));
}

std::optional<Mismatch> Resolver::CheckNull(const Field& reader, const Field& writer) const {
  if (reader.nullable || !writer.nullable) return std::nullopt;
  return Mismatch{kNullNotAllowed,
                  Format("{} requires a value where {} allows null", reader_side_, writer_side_)};
}

std::optional<Mismatch> Resolver::CheckLength(const Field& reader, const Field& writer) const {
  const auto limit = reader.constraints.max_length;
  if (!limit || !writer.type->Is<StringType>()) return std::nullopt;
  if (writer.constraints.max_length.value_or(INT64_MAX) <= *limit) return std::nullopt;
  return CannotRead(kTypeNarrowed, DetailedTypeName(*reader.type, reader.constraints),
                    DetailedTypeName(*writer.type, writer.constraints));
}

std::optional<Mismatch> Resolver::CheckUnwritten(const Field& reader) const {
  if (reader.default_value) return std::nullopt;
  if (dialect_.fills_missing && !reader.source_type.starts_with("required ")) return std::nullopt;
  return Mismatch{kMissingDefault, Format("{} has no default for {}, which {} does not write",
                                          reader_side_, reader.name, writer_side_)};
}

std::optional<Mismatch> Resolver::CheckOuter(const Type& reader, const Type& writer) const {
  const bool decodes = dialect_.has_wire && !CheckPromotion(Plain(reader), Plain(writer), dialect_);
  if (const auto rule = CheckPromotion(reader, writer, dialect_)) {
    if (*rule == kMeaningChanged || (decodes && *rule == kTypeMismatch)) {
      return Mismatch{kMeaningChanged,
                      Format("{} would take {}'s {} for {}", reader_side_, writer_side_,
                             DetailedTypeName(writer), DetailedTypeName(reader))};
    }
    return CannotRead(*rule, DetailedTypeName(reader), DetailedTypeName(writer));
  }
  if (dialect_.has_wire && !decodes) {
    const auto encoded = [](const Type& type) {
      return TypeName(type) + " in " + TypeName(Plain(type));
    };
    return CannotRead(kEncodingChanged, encoded(reader), encoded(writer));
  }
  if (auto mismatch = CheckNames(reader, writer)) return mismatch;
  if (reader.Is<MapType>()) return CheckNames(NameBearer(reader), NameBearer(writer));
  const auto* symbols = reader.As<EnumType>();
  return symbols != nullptr ? CheckSymbols(*symbols, *writer.As<EnumType>()) : std::nullopt;
}

std::optional<Mismatch> Resolver::CheckTypes(const Type& reader, const Type& writer) {
  const Pair pair{&reader, &writer};
  if (const auto known = judged_.find(pair); known != judged_.end()) return known->second;
  if (auto mismatch = CheckOuter(reader, writer)) return mismatch;
  too_deep_ = too_deep_ || depth_ == kMaxDepth;
  if (too_deep_ || (reader.name.empty() && !IsContainer(reader))) return std::nullopt;

  const size_t earlier = matches_.size();
  judged_[pair] = std::nullopt;
  matches_.push_back(pair);
  ++depth_;
  auto mismatch = CheckInner(reader, writer);
  --depth_;
  if (!mismatch) return std::nullopt;
  for (; matches_.size() > earlier; matches_.pop_back()) judged_.erase(matches_.back());
  return judged_[pair] = std::move(mismatch);
}

std::optional<Mismatch> Resolver::CheckInner(const Type& reader, const Type& writer) {
  if (const auto* list = reader.As<ListType>())
    return Check(list->element, writer.As<ListType>()->element);
  if (const auto* map = reader.As<MapType>()) {
    if (auto mismatch = Check(map->key, writer.As<MapType>()->key)) return mismatch;
    return Check(map->value, writer.As<MapType>()->value);
  }
  const auto* members = reader.As<StructType>();
  if (members == nullptr) return std::nullopt;
  const FieldIndex written(*writer.As<StructType>(), dialect_);
  for (const Field& field : members->fields) {
    const Field* source = written.SourceOf(field);
    if (auto mismatch = source != nullptr ? Check(field, *source) : CheckUnwritten(field))
      return mismatch;
  }
  return std::nullopt;
}

std::optional<Mismatch> Resolver::CheckSymbols(const EnumType& reader,
                                               const EnumType& writer) const {
  if (reader.fallback) return std::nullopt;
  const std::unordered_set<std::string_view> known(reader.symbols.begin(), reader.symbols.end());
  std::vector<std::string> missing;
  for (const std::string& symbol : writer.symbols) {
    if (!known.contains(symbol)) missing.push_back(symbol);
  }
  if (missing.empty()) return std::nullopt;
  return Mismatch{kMissingSymbol, Format("{}'s enum lacks {}, and has no default", reader_side_,
                                         Join(missing, ", "))};
}

// As in Avro, namespaces count only in aliases.
std::optional<Mismatch> Resolver::CheckNames(const Type& reader, const Type& writer) const {
  if (!dialect_.has_wire || ShortName(reader.name) == ShortName(writer.name) ||
      std::ranges::contains(reader.aliases, writer.name)) {
    return std::nullopt;
  }
  return CannotRead(kNameMismatch, reader.name, writer.name);
}

Mismatch Resolver::CannotRead(BreakRule rule, const std::string& reader,
                              const std::string& writer) const {
  return {rule, Format("{}'s {} cannot read {}'s {}", reader_side_, reader, writer_side_, writer)};
}

const Type& Resolver::Seen(const Schema& schema, const Type& type) const {
  return level_ == Level::kWire ? Plain(schema.Resolve(type)) : schema.Resolve(type);
}

}  // namespace weir
