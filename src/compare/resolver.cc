#include "compare/resolver.h"

#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "compare/constraints.h"
#include "compare/pairing.h"
#include "compare/promotion.h"
#include "compare/table_evolution.h"
#include "schema/parts.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir {
namespace {

using enum BreakRule;

// Two recursive schemas can unfold far deeper than either is nested.
constexpr size_t kMaxDepth = 5 * kMaxNesting;

// A map that is encoded as a list of records answers to their name.
const Type& NameBearer(const Type& type) {
  const auto* entries = type.carrier ? type.carrier->As<ListType>() : nullptr;
  return *(entries != nullptr ? entries->element.type.get() : &type);
}

bool HasLength(const Type& type) {
  return type.Is<StringType>() || type.Is<BinaryType>() || type.Is<FixedType>() ||
         type.Is<UuidType>() || type.Is<EnumType>();
}

}  // namespace

std::span<const TypePtr> Branches(const Field& field) {
  if (const auto* choice = field.type->As<UnionType>()) return choice->branches;
  return {&field.type, field.type->Is<NullType>() ? 0U : 1U};
}

const Type& Plain(const Type& type) { return *(type.carrier ? type.carrier.get() : &type); }

Resolver::Resolver(const Schema& old_schema, const Schema& new_schema, Direction direction,
                   Level level, Naming naming)
    : reader_schema_(direction == Direction::kBackward ? new_schema : old_schema),
      writer_schema_(direction == Direction::kBackward ? old_schema : new_schema),
      reader_side_(direction == Direction::kBackward ? "NEW" : "OLD"),
      writer_side_(direction == Direction::kBackward ? "OLD" : "NEW"),
      dialect_(Dialect::Between(old_schema, new_schema, naming)),
      level_(level) {}

std::optional<Mismatch> Resolver::Check(const Field& reader, const Field& writer) {
  if (auto mismatch = CheckNull(reader, writer)) return mismatch;
  for (const TypePtr& branch : Branches(writer)) {
    if (auto mismatch = CheckBranch(reader, *branch)) return mismatch;
  }
  return CheckValues(reader, writer);
}

std::optional<Mismatch> Resolver::CheckBranch(const Field& reader, const Type& branch) {
  const Type& written = WriterSees(branch);
  const auto* choice = reader.type->As<UnionType>();
  if (choice == nullptr) return CheckTypes(ReaderSees(*reader.type), written);
  // The namesake of the same shape explains best why no branch takes it.
  std::optional<Mismatch> closest;
  for (const Type* option : Namesakes(*choice, written)) {
    auto mismatch = CheckTypes(*option, written);
    if (!mismatch) return std::nullopt;
    if (option->shape.index() == written.shape.index()) closest = std::move(mismatch);
  }
  const auto takes = [&](const TypePtr& option) {
    return !CheckTypes(ReaderSees(*option), written);
  };
  if (!dialect_.has_wire && std::ranges::any_of(choice->branches, takes)) return std::nullopt;
  return closest ? closest : CannotRead(kMissingBranch, "union", BranchName(written));
}

std::span<const Type* const> Resolver::Namesakes(const UnionType& choice, const Type& written) {
  const auto [entry, is_new] = unions_.try_emplace(&choice);
  BranchesByName& by_name = entry->second;
  for (size_t i = 0; is_new && i < choice.branches.size(); ++i) {
    const Type& option = ReaderSees(*choice.branches[i]);
    by_name[ShortName(option.name)].push_back(&option);
    for (const std::string& alias : option.aliases) by_name[ShortName(alias)].push_back(&option);
  }
  const auto found = by_name.find(ShortName(written.name));
  return found == by_name.end() ? std::span<const Type* const>() : found->second;
}

std::optional<Mismatch> Resolver::CheckNull(const Field& reader, const Field& writer) const {
  if (reader.nullable || !writer.nullable) return std::nullopt;
  return Mismatch{kNullNotAllowed,
                  Format("{} requires a value where {} allows null", reader_side_, writer_side_)};
}

std::optional<Mismatch> Resolver::CheckValues(const Field& reader, const Field& writer) const {
  if (level_ == Level::kWire || writer.type->Is<NullType>()) return std::nullopt;
  const auto limit = reader.constraints.max_length;
  if (limit && HasLength(*writer.type) && LongestValue(writer).value_or(INT64_MAX) > *limit) {
    return CannotRead(kTypeNarrowed, DetailedTypeName(*reader.type, reader.constraints),
                      DetailedTypeName(*writer.type, writer.constraints));
  }
  if (dialect_.table == Dialect::Table::kIceberg && reader.id && reader.id == writer.id &&
      DetailedTypeName(*reader.type) == DetailedTypeName(*writer.type) &&
      !IsSameValue(reader.default_value.value_or(Json()), writer.default_value.value_or(Json()))) {
    return Mismatch{
        kInitialDefaultChanged,
        Format("{} gives the oldest rows another value than {} does", reader_side_, writer_side_)};
  }
  const std::optional<std::string> rule = FirstUnkeptRule(reader, writer);
  if (!rule) return std::nullopt;
  return Mismatch{kConstraintTightened, Format("{} requires {}, which {} does not promise",
                                               reader_side_, *rule, writer_side_)};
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
  if (reader.Is<MapType>()) return CheckMaps(reader, writer);
  const auto* symbols = reader.As<EnumType>();
  return symbols != nullptr ? CheckSymbols(*symbols, *writer.As<EnumType>()) : std::nullopt;
}

std::optional<Mismatch> Resolver::CheckTypes(const Type& reader, const Type& writer) {
  const bool is_simple =
      !IsContainer(reader) && !reader.Is<EnumType>() && !reader.Is<VariantType>();
  if (is_simple) return &reader == &writer ? std::nullopt : CheckOuter(reader, writer);
  const Pair pair{&reader, &writer};
  if (const auto known = judged_.find(pair); known != judged_.end()) return known->second;
  if (auto mismatch = CheckOuter(reader, writer)) {
    if (reader.Is<EnumType>()) judged_[pair] = mismatch;
    return mismatch;
  }
  too_deep_ = too_deep_ || depth_ == kMaxDepth;
  if (too_deep_) return std::nullopt;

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
  if (reader.Is<VariantType>() && dialect_.has_wire)
    return CheckInner(Plain(reader), Plain(writer));
  const auto* members = reader.As<StructType>();
  if (members == nullptr) return std::nullopt;
  const std::vector<const Field*> sources = SourcesOf(*members, *writer.As<StructType>(), dialect_);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Field& field = members->fields[i];
    if (auto mismatch = sources[i] != nullptr ? Check(field, *sources[i]) : CheckUnwritten(field))
      return mismatch;
  }
  return std::nullopt;
}

std::optional<Mismatch> Resolver::CheckMaps(const Type& reader, const Type& writer) const {
  if (dialect_.table == Dialect::Table::kIceberg &&
      !HasSameKeyFields(*reader.As<MapType>()->key.type, *writer.As<MapType>()->key.type,
                        dialect_)) {
    return Mismatch{kMapKeyChanged,
                    Format("{}'s keys have other fields than {}'s", reader_side_, writer_side_)};
  }
  return CheckNames(NameBearer(reader), NameBearer(writer));
}

std::optional<Mismatch> Resolver::CheckSymbols(const EnumType& reader,
                                               const EnumType& writer) const {
  if (reader.fallback || reader.symbols == writer.symbols) return std::nullopt;
  const std::unordered_set<std::string_view> known(reader.symbols.begin(), reader.symbols.end());
  std::vector<std::string> missing;
  for (const std::string& symbol : writer.symbols) {
    if (!known.contains(symbol)) missing.push_back(symbol);
  }
  if (missing.empty()) return std::nullopt;
  return Mismatch{kMissingSymbol, Format("{}'s enum lacks {}, and has no default", reader_side_,
                                         ListNames(missing))};
}

// As in Avro, namespaces count only in aliases.
std::optional<Mismatch> Resolver::CheckNames(const Type& reader, const Type& writer) const {
  if (!dialect_.has_wire || reader.name == writer.name ||
      ShortName(reader.name) == ShortName(writer.name) ||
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
