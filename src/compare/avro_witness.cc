// Follows the resolver down to a mismatch, and builds the least record that has a value there.
#include "compare/avro_witness.h"

#include <algorithm>
#include <unordered_set>

#include "compare/avro_values.h"
#include "compare/pairing.h"
#include "compare/resolver.h"

namespace weir {
namespace {

class Search {
 public:
  Search(Resolver& resolver, const Schema& writer, Dialect dialect, bool tags_branches)
      : resolver_(resolver), dialect_(dialect), values_(writer, tags_branches) {}

  std::optional<Json> InFields(const Field& reader, const Field& writer) {
    if (resolver_.CheckNull(reader, writer)) return Json();
    for (const TypePtr& branch : Branches(writer)) {
      if (!values_.Spend(1) || !resolver_.CheckBranch(reader, *branch)) continue;
      if (std::optional<Json> value = InBranch(reader, *branch)) {
        return values_.InField(writer, *branch, *std::move(value));
      }
    }
    return std::nullopt;
  }

  // Whether the value that was found lies beyond the reader's type, or else is taken for another.
  bool overflows() const { return overflows_; }

 private:
  std::optional<Json> InBranch(const Field& reader, const Type& branch) {
    const Type& written = resolver_.WriterSees(branch);
    const Type* taker = Taker(reader, written);
    if (taker == nullptr) return values_.Telling(branch);
    if (const std::optional<Mismatch> mismatch = resolver_.CheckOuter(*taker, written)) {
      overflows_ = mismatch->rule == BreakRule::kTypeNarrowed;
      if (mismatch->rule != BreakRule::kMissingSymbol) return values_.Telling(branch);
      return MissingSymbol(*taker->As<EnumType>(), *written.As<EnumType>());
    }
    // A pair that gave nothing gives nothing the next time either.
    if (depth_ == kMaxNesting || !tried_.emplace(taker, &written).second) return std::nullopt;
    ++depth_;
    std::optional<Json> value = Inside(Plain(*taker), Plain(written));
    --depth_;
    if (value) tried_.erase({taker, &written});
    return value;
  }

  // The type that a decoder would read `written` into; null if a union has none.
  const Type* Taker(const Field& reader, const Type& written) {
    const auto* choice = reader.type->As<UnionType>();
    if (choice == nullptr) return &resolver_.ReaderSees(*reader.type);
    const Type* taker = nullptr;
    for (const Type* option : resolver_.Namesakes(*choice, written)) {
      if (option->shape.index() != written.shape.index()) continue;
      const std::optional<Mismatch> mismatch = resolver_.CheckOuter(*option, written);
      if (mismatch && mismatch->rule == BreakRule::kNameMismatch) continue;
      if (taker == nullptr || option->name == written.name) taker = option;
    }
    return taker;
  }

  static Json MissingSymbol(const EnumType& reader, const EnumType& writer) {
    const std::unordered_set<std::string_view> known(reader.symbols.begin(), reader.symbols.end());
    return *std::ranges::find_if(
        writer.symbols, [&](const std::string& symbol) { return !known.contains(symbol); });
  }

  std::optional<Json> Inside(const Type& reader, const Type& writer) {
    if (const auto* record = reader.As<StructType>()) {
      return InRecords(*record, *writer.As<StructType>());
    }
    if (const auto* list = reader.As<ListType>()) {
      std::optional<Json> element = InFields(list->element, writer.As<ListType>()->element);
      if (!element) return std::nullopt;
      Json items = Json::Array();
      items.Push(*std::move(element));
      return items;
    }
    const auto* map = reader.As<MapType>();
    if (map == nullptr) return std::nullopt;
    std::optional<Json> value = InFields(map->value, writer.As<MapType>()->value);
    if (!value) return std::nullopt;
    Json entries = Json::Object();
    entries.Add("key", *std::move(value));
    return entries;
  }

  std::optional<Json> InRecords(const StructType& reader, const StructType& writer) {
    const std::vector<const Field*> sources = SourcesOf(reader, writer, dialect_);
    for (size_t i = 0; i < sources.size(); ++i) {
      const Field& field = reader.fields[i];
      if (sources[i] == nullptr) {
        if (resolver_.CheckUnwritten(field)) return values_.Record(writer, nullptr, {});
      } else if (std::optional<Json> value = InFields(field, *sources[i])) {
        return values_.Record(writer, sources[i], *std::move(value));
      }
    }
    return std::nullopt;
  }

  Resolver& resolver_;
  Dialect dialect_;
  AvroValues values_;
  std::unordered_set<std::pair<const Type*, const Type*>, HashOfTwo> tried_;
  size_t depth_ = 0;
  bool overflows_ = false;
};

}  // namespace

std::optional<Witness> FindAvroWitness(const Schema& old_schema, const Schema& new_schema,
                                       Direction direction, Naming naming) {
  const Dialect dialect = Dialect::Between(old_schema, new_schema, naming);
  const Schema& writer = Sides<Schema>{&old_schema, &new_schema}.Writer(direction);
  const bool has_parts = !old_schema.parts.empty() || !new_schema.parts.empty();
  const StructType before = PartsOf(old_schema, new_schema);
  const StructType after = PartsOf(new_schema, old_schema);
  const std::vector<Sides<Field>> roots =
      has_parts ? PairParts({&before, &after}, dialect)
                : std::vector<Sides<Field>>{{&old_schema.root, &new_schema.root}};
  for (const Resolver::Level level : {Resolver::Level::kWire, Resolver::Level::kMeaning}) {
    Resolver resolver(old_schema, new_schema, direction, level, naming);
    Search bare(resolver, writer, dialect, /*tags_branches=*/false);
    Search tagged(resolver, writer, dialect, /*tags_branches=*/true);
    for (const Sides<Field> root : roots) {
      if (!root.both()) continue;
      std::optional<Json> record = bare.InFields(root.Reader(direction), root.Writer(direction));
      std::optional<Json> encoded = tagged.InFields(root.Reader(direction), root.Writer(direction));
      if (!record) continue;
      const bool refused = level == Resolver::Level::kWire || bare.overflows();
      return Witness{.record = *std::move(record),
                     .kind = refused ? Witness::Kind::kUnreadable : Witness::Kind::kMisread,
                     .avro_json = std::move(encoded),
                     .part = root.Writer(direction).name};
    }
  }
  return std::nullopt;
}

}  // namespace weir
