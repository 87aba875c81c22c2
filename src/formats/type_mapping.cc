#include "formats/type_mapping.h"

#include <algorithm>
#include <utility>

#include "formats/common/table_fit.h"
#include "schema/constraints.h"
#include "schema/rewrite.h"
#include "schema/spelling.h"
#include "schema/values.h"
#include "schema/walk.h"

namespace weir {
namespace {

// As with model types, a name without parameters stands for all: "varchar" for "VARCHAR(80)".
bool HasSourceType(const Field& field, const std::string& wanted) {
  std::string_view text = field.source_type;
  // What Protobuf and JSON Schema say there of presence is not the type.
  for (const std::string_view word : {"optional ", "required "}) {
    if (text.starts_with(word)) text.remove_prefix(word.size());
  }
  for (const std::string_view words : {", in a branch", " or null"}) {
    if (text.ends_with(words)) text.remove_suffix(words.size());
  }
  const std::string given = FoldSourceType(text);
  return given == wanted || (given.starts_with(wanted + "(") && given.ends_with(')'));
}

bool Meets(const Field& field, const TypeMapping& mapping) {
  return (!mapping.type || mapping.type->Matches(field)) &&
         (mapping.source_type.empty() || HasSourceType(field, mapping.source_type));
}

bool IsNumber(const Type& type) {
  return type.Is<IntegerType>() || type.Is<FloatType>() || type.Is<DecimalType>();
}

// A time or timestamp that is given no unit keeps the field's.
Shape WrittenShape(const TypePattern& written, const Type& source) {
  Shape shape = written.type.shape;
  if (written.has_parameters || source.shape.index() != shape.index()) return shape;
  if (auto* stamp = std::get_if<TimestampType>(&shape))
    stamp->unit = source.As<TimestampType>()->unit;
  return source.Is<TimeType>() ? source.shape : shape;
}

std::optional<Json> AsNumber(const std::string& digits, const Type& to) {
  if (const auto* decimal = to.As<DecimalType>(); decimal != nullptr && decimal->precision) {
    const auto bytes = DecimalBytes(digits, decimal->scale, std::nullopt);
    const auto text = bytes ? DecimalText(*bytes, decimal->scale) : std::nullopt;
    if (!text) return std::nullopt;
    const size_t first = std::min(text->find_first_not_of("-0"), text->size());
    const size_t whole_digits = std::min(text->find('.'), text->size()) - first;
    if (std::cmp_greater(whole_digits, *decimal->precision - decimal->scale)) return std::nullopt;
    return Json(*text);
  }
  if (to.Is<DecimalType>()) return Json(digits);
  const Result<Json> number = ParseJson(digits);
  return number ? std::optional(*number) : std::nullopt;
}

// A value of `from` as the same value of `to`, if there is one.
std::optional<Json> Recast(const Json& value, const Type& from, const Type& to) {
  if (value.is_null() || to.Is<VariantType>()) return value;
  const auto is_bytes = [](const Type& type) {
    return type.Is<BinaryType>() || type.Is<FixedType>();
  };
  if (value.is_array() || value.is_object() || is_bytes(from) != is_bytes(to)) return std::nullopt;
  std::optional<Json> recast = value;
  if (to.Is<StringType>()) {
    recast = Json(value.text());
  } else if (IsNumber(to)) {
    recast = AsNumber(value.is_bool() ? (*value.AsBool() ? "1" : "0") : value.text(), to);
  } else if (IsTemporal(to)) {
    const bool is_midnight = from.Is<DateType>() && to.Is<TimestampType>();
    const auto count = TemporalCount(to, value.text() + (is_midnight ? "T00:00:00" : ""));
    const auto text = count ? TemporalText(to, *count) : std::nullopt;
    recast = text ? std::optional<Json>(*text) : std::nullopt;
  } else if (const auto* fixed = to.As<FixedType>();
             fixed && std::ssize(value.text()) != 2 * fixed->size) {
    return std::nullopt;
  }
  return recast && IsScalarValue(to, *recast) ? recast : std::nullopt;
}

Type WrittenType(const TypeMapping& mapping, const Type& source) {
  Type type{.shape = WrittenShape(mapping.written, source), .doc = source.doc};
  if (mapping.as_local_timestamp) {
    const std::string name = Format("local-timestamp-{}", UnitName(type.As<TimestampType>()->unit));
    type.carrier = MakeType(
        Type{.shape = IntegerType{64}, .attributes = Json::Object({{"logicalType", name}})});
  }
  return type;
}

class Mapper {
 public:
  Mapper(const Schema& schema, std::vector<TypeMapping> mappings)
      : schema_(schema), mappings_(std::move(mappings)) {}

  bool Replace(Field& field, const std::string& path) {
    const TypeMapping* mapping = Find(field);
    if (mapping == nullptr) return false;
    const Field before = field;
    const Type& source = schema_.Resolve(*before.type);
    field.type = MakeType(WrittenType(*mapping, source));
    field.null_branch = std::min<size_t>(field.null_branch, 1);
    field.source_type = RemainingSourceType(before);
    FitConstraints(before, mapping->written, path, field);
    if (!HoldsEveryValue(field, before)) {
      losses_.Add("type", path,
                  Format("weir.yaml maps {} to {}, which does not hold all that it says",
                         DetailedTypeName(source, before.constraints),
                         DetailedTypeName(*field.type, field.constraints)));
    }
    losses_.Attributes(path, source.attributes);
    used_.push_back(field.type);
    if (before.default_value) {
      SetDefault(before, Recast(*before.default_value, source, *field.type), path, field);
    }
    return true;
  }

  // A default that is a list, a map or a struct follows the types within it.
  bool Finish(const Field& before, Field& after, const std::string& path) {
    if (!before.default_value || before.default_value->is_null()) return false;
    bool fits = !(before.type->Is<UnionType>() && before.type != after.type) ||
                Respell(after, *before.default_value, [](const Type& type, const Json& value) {
                  return IsScalarValue(type, value) ? std::optional(value) : std::nullopt;
                });
    const auto respell = [&](const Field& part, const Json& value) -> std::optional<Json> {
      const TypeMapping* mapping = Find(part);
      if (mapping == nullptr) return std::nullopt;
      std::optional<Json> recast = Recast(value, *part.type, WrittenType(*mapping, *part.type));
      fits = fits && recast;
      return recast;
    };
    Json value = RewriteValue(schema_, before, *before.default_value, {.respell = respell});
    SetDefault(before, fits ? std::optional(std::move(value)) : std::nullopt, path, after);
    return after.default_value != before.default_value;
  }

  const std::vector<TypePtr>& used() const { return used_; }
  std::vector<Finding> TakeLosses() { return std::move(losses_).Take(); }

 private:
  const TypeMapping* Find(const Field& field) const {
    const auto found =
        std::ranges::find_if(mappings_, [&](const auto& m) { return Meets(field, m); });
    return found == mappings_.end() ? nullptr : &*found;
  }

  // These two formats also keep there whether the field may be absent or null.
  std::string RemainingSourceType(const Field& field) const {
    return schema_.format == "protobuf" || schema_.format == "jsonschema" ? field.source_type : "";
  }

  void SetDefault(const Field& before, std::optional<Json> value, const std::string& path,
                  Field& field) {
    if (!value) losses_.NoPlace("default", path, "the default " + ToJson(*before.default_value));
    field.default_value = std::move(value);
  }

  void FitConstraints(const Field& before, const TypePattern& written, const std::string& path,
                      Field& field) {
    const Constraints& old = before.constraints;
    Constraints& kept = field.constraints;
    if (before.type->shape.index() != field.type->shape.index()) {
      kept = {.key_position = old.key_position, .unique = old.unique, .references = old.references};
      const auto carry = [&](const std::optional<Bound>& bound) -> std::optional<Bound> {
        const auto value = bound && IsNumber(*field.type)
                               ? Recast(bound->value, *before.type, *field.type)
                               : std::nullopt;
        return value ? std::optional(Bound{*value, bound->exclusive}) : std::nullopt;
      };
      kept.minimum = carry(old.minimum);
      kept.maximum = carry(old.maximum);
      const Json rules = ValueRules(kept);
      std::vector<std::string_view> held;
      for (const Json::Member& rule : rules.members()) held.push_back(rule.key);
      losses_.Rules(path, old, held);
      if (!written.max_length) losses_.Length(path, old);
    }
    if (written.max_length) kept.max_length = written.max_length;
  }

  const Schema& schema_;
  std::vector<TypeMapping> mappings_;
  Losses losses_{"The type that weir.yaml maps it to"};
  std::vector<TypePtr> used_;
};

// A writer trusts a schema of its own format to have only that format's types.
bool HasTypes(SchemaFormat target, const WriteOptions& options, const std::vector<TypePtr>& types) {
  std::map<std::string, TypePtr> distinct;
  for (const TypePtr& type : types) distinct.emplace(DetailedTypeName(*type), type);
  StructType row;
  for (const auto& [name, type] : distinct)
    row.fields.push_back({Format("f{}", row.fields.size()), type});
  const Result<Conversion> probe =
      WriteSchema({.name = "probe", .root = {.type = MakeType(row)}}, target, options);
  return probe && !std::ranges::contains(probe->losses, "type", &Finding::rule);
}

}  // namespace

Result<Rewritten> MapTypes(const Schema& schema, std::span<const TypeMapping> mappings,
                           SchemaFormat target, const WriteOptions& options) {
  const std::string dialect = options.dialect.empty() ? SqlDialects().front() : options.dialect;
  std::vector<TypeMapping> applying;
  std::ranges::copy_if(mappings, std::back_inserter(applying), [&](const TypeMapping& mapping) {
    return (!mapping.from || IsFrom(schema, *mapping.from)) &&
           mapping.to.value_or(target) == target &&
           (mapping.to_dialect.empty() || mapping.to_dialect == dialect);
  });
  if (applying.empty()) return Rewritten{schema};
  Mapper mapper(schema, std::move(applying));
  WEIR_ASSIGN_OR_RETURN(Schema mapped,
                        Rewrite(schema, {.replace = std::bind_front(&Mapper::Replace, &mapper),
                                         .finish = std::bind_front(&Mapper::Finish, &mapper)}));
  if (mapper.used().empty()) return Rewritten{schema};
  const bool is_table = target == SchemaFormat::kIceberg || target == SchemaFormat::kSpark ||
                        target == SchemaFormat::kParquet || target == SchemaFormat::kBigQuery;
  if (is_table && IsFrom(mapped, target) && !HasTypes(target, options, mapper.used())) {
    mapped.format.clear();
  }
  return Rewritten{std::move(mapped), mapper.TakeLosses()};
}

}  // namespace weir
