#include "formats/common/table_fit.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/reading.h"
#include "schema/spelling.h"
#include "schema/values.h"

namespace weir {
namespace {

enum class Role { kRoot, kMember, kElement };

bool IsWithin(const IntegerType& integer, const Json& value) {
  const std::optional<int64_t> number = value.AsInt();
  if (integer.bits >= 64 && !integer.is_signed) {
    return value.is_number() && !value.text().starts_with('-') && DecimalBytes(value.text(), 0, 9);
  }
  if (!number || integer.bits >= 64) return number.has_value();
  const int64_t count = int64_t{1} << integer.bits;
  const int64_t lowest = integer.is_signed ? -count / 2 : 0;
  return *number >= lowest && *number < lowest + count;
}

// A default of `original` as one of `fitted`, if it still means the same.
std::optional<Json> FittedDefault(const Json& value, const Type& original, const Type& fitted) {
  const bool is_digits = original.Is<IntegerType>() && fitted.Is<DecimalType>();
  Json spelt = is_digits ? Json(value.text()) : value;
  const bool is_recoded =
      fitted.Is<BinaryType>() && !original.Is<BinaryType>() && !original.Is<FixedType>();
  if (is_recoded || !IsScalarValue(fitted, spelt)) return std::nullopt;
  return spelt;
}

std::unexpected<Error> TooManyFields() {
  return Fail(ErrorKind::kLimit, "as a table it has more fields than the limit of {}", kMaxFields);
}

class Fitter {
 public:
  Fitter(const Schema& schema, const TableTarget& target, Losses& losses)
      : schema_(schema),
        target_(target),
        losses_(losses),
        is_own_(schema.format == target.format) {}

  Result<Field> Fit(const Field& original, Role role, const std::string& path) {
    const Type& source = schema_.Resolve(*original.type);
    WEIR_RETURN_IF_ERROR(CheckOpening(*original.type, source, path));
    open_.push_back(&source);
    WEIR_ASSIGN_OR_RETURN(Shape shape, FitShape(source, role, path));
    open_.pop_back();
    Field field = original;
    Type type{.shape = std::move(shape)};
    if (is_own_) {
      type.attributes = source.attributes;
    } else {
      FitAttributes(role, path, field);
      losses_.Attributes(path, source.attributes);
    }
    field.type = MakeType(std::move(type));
    FitDefault(source, role, path, field);
    FitDoc(source, role, path, field);
    FitConstraints(role, path, field);
    FitLabels(source, role, path, field);
    return field;
  }

 private:
  // A reference is recursion only if it leads to a struct that is open around it.
  Status CheckOpening(const Type& written, const Type& source, const std::string& path) const {
    if (const auto* ref = written.As<RefType>(); ref && std::ranges::contains(open_, &source)) {
      return Fail(ErrorKind::kUnsupported,
                  "field {}: {} contains itself, and a table cannot hold recursion", path,
                  ref->name);
    }
    if (open_.size() <= kMaxNesting) return {};
    return Fail(ErrorKind::kLimit, "as a table it is nested beyond the limit of {} levels",
                kMaxNesting);
  }

  Result<Shape> FitShape(const Type& type, Role role, const std::string& path) {
    if (const auto* members = type.As<StructType>()) return FitStruct(members->fields, role, path);
    if (const auto* choice = type.As<UnionType>()) return FitUnion(*choice, path);
    if (const auto* map = type.As<MapType>()) return FitMap(*map, path);
    if (const auto* list = type.As<ListType>()) {
      WEIR_ASSIGN_OR_RETURN(Field element, Fit(list->element, Role::kElement, ElementPath(path)));
      return ListType{std::move(element)};
    }
    const auto choose = is_own_ ? target_.own_stand_in : target_.stand_in;
    const std::optional<Shape> stand_in = choose != nullptr ? choose(type) : std::nullopt;
    if (stand_in) losses_.Replaced(path, type, {.shape = *stand_in});
    return stand_in.value_or(type.shape);
  }

  Result<Shape> FitMap(const MapType& map, const std::string& path) {
    // Maps whose keys and values share a type multiply without any field.
    if (++maps_ > kMaxFields) return TooManyFields();
    WEIR_ASSIGN_OR_RETURN(Field key, Fit(map.key, Role::kElement, KeyPath(path)));
    WEIR_ASSIGN_OR_RETURN(Field value, Fit(map.value, Role::kElement, ValuePath(path)));
    if (std::exchange(key.nullable, false)) {
      losses_.NoPlace("nullable", KeyPath(path), "a null key");
    }
    return MapType{std::move(key), std::move(value)};
  }

  Result<Shape> FitStruct(const std::vector<Field>& fields, Role role, const std::string& path) {
    if (fields.empty() && role != Role::kRoot && !target_.holds_empty_structs) {
      losses_.NoPlace("type", path, "a struct without fields; written as string");
      return StringType{};
    }
    fields_ += fields.size();
    if (fields_ > kMaxFields) return TooManyFields();
    UniqueNames names(target_.ignores_case);
    std::vector<bool> stays;
    stays.reserve(fields.size());
    for (const Field& field : fields) {
      stays.push_back(LegalName(field.name) == field.name && names.Reserve(field.name));
    }
    StructType result;
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string field_path = FieldPath(path, fields[i].name);
      WEIR_ASSIGN_OR_RETURN(Field field, Fit(fields[i], Role::kMember, field_path));
      if (!stays[i]) Rename(names, field_path, field);
      result.fields.push_back(std::move(field));
    }
    return result;
  }

  std::string LegalName(const std::string& name) const {
    return target_.legal_name != nullptr ? target_.legal_name(name) : name;
  }

  void Rename(UniqueNames& names, const std::string& path, Field& field) {
    const std::string legal = LegalName(field.name);
    const std::string old = std::exchange(field.name, names.Claim(legal));
    losses_.Add(
        "name", path,
        Format("the name {}; written as {}",
               legal == old ? "clashes with another field's" : "is not allowed there", field.name));
    field.aliases = {old};
    if (target_.holds_original_names && field.attributes.Find(kOriginalNameKey) == nullptr) {
      field.attributes.Add(std::string(kOriginalNameKey), old);
    }
  }

  Result<Shape> FitUnion(const UnionType& choice, const std::string& path) {
    losses_.Add("type", path,
                "a table has no union; written as a struct with an optional field for each branch");
    std::vector<Field> fields;
    fields.reserve(choice.branches.size());
    for (const TypePtr& branch : choice.branches) {
      fields.push_back({.name = BranchName(*branch), .type = branch, .nullable = true});
    }
    return FitStruct(fields, Role::kMember, path);
  }

  void FitAttributes(Role role, const std::string& path, Field& field) {
    Json lost = std::exchange(field.attributes, Json::Object());
    if (target_.holds_original_names && role == Role::kMember &&
        lost[kOriginalNameKey].is_string()) {
      field.attributes.Add(std::string(kOriginalNameKey), lost[kOriginalNameKey]);
      lost = MembersExcept(lost, {kOriginalNameKey});
    }
    losses_.Attributes(path, lost);
  }

  // Null needs no place: it is what a table gives for an optional column that is missing.
  void FitDefault(const Type& original, Role role, const std::string& path, Field& field) {
    if (!field.default_value) return;
    Json value = *std::exchange(field.default_value, std::nullopt);
    if (value.is_null()) return;
    if (target_.holds_scalar_defaults && role == Role::kMember) {
      const bool is_same = is_own_ && original.shape.index() == field.type->shape.index();
      field.default_value = is_same ? value : FittedDefault(value, original, *field.type);
    }
    if (!field.default_value) losses_.NoPlace("default", path, "the default " + ToJson(value));
  }

  void FitDoc(const Type& original, Role role, const std::string& path, Field& field) {
    if (field.doc.empty()) {
      field.doc = original.doc;
    } else if (!original.doc.empty() && original.doc != field.doc) {
      losses_.NoPlace("doc", path, "the type's doc beside the field's");
    }
    if (field.doc.empty() || role == Role::kMember || target_.holds_all_docs) return;
    losses_.NoPlace("doc", path, role == Role::kRoot ? "the schema's doc" : "an element's doc");
    field.doc.clear();
  }

  void FitConstraints(Role role, const std::string& path, Field& field) {
    Constraints& constraints = field.constraints;
    if (!(role == Role::kMember ? target_.holds_member_lengths : target_.holds_element_lengths) ||
        !(target_.holds_binary_lengths || field.type->Is<StringType>())) {
      losses_.Length(path, constraints);
      constraints.max_length.reset();
    } else if (constraints.padded && !target_.holds_padding) {
      losses_.NoPlace("length", path, "the padding of CHAR");
    }
    if (!target_.takes_value_rules) losses_.Rules(path, constraints);
    if (target_.holds_keys) return;
    losses_.Key(path, constraints);
    constraints.key_position.reset();
  }

  void FitLabels(const Type& original, Role role, const std::string& path, Field& field) {
    const bool holds_id =
        role == Role::kMember ? target_.holds_member_ids : target_.holds_element_ids;
    if (field.id && !holds_id) {
      losses_.NoPlace("id", path,
                      Format("the field id {}", *std::exchange(field.id, std::nullopt)));
    }
    const bool holds_tags =
        target_.holds_tags || (role == Role::kMember && target_.holds_member_tags);
    if (!field.tags.empty() && !holds_tags) {
      losses_.NoPlace("tags", path, "the tags " + Join(std::exchange(field.tags, {}), ", "));
    }
    std::vector<std::string> aliases = std::exchange(field.aliases, {});
    aliases.insert(aliases.end(), original.aliases.begin(), original.aliases.end());
    if (!aliases.empty()) losses_.NoPlace("aliases", path, "the aliases " + Join(aliases, ", "));
  }

  const Schema& schema_;
  const TableTarget& target_;
  Losses& losses_;
  bool is_own_;  // whether the schema was read from the target's format
  std::vector<const Type*> open_;
  size_t fields_ = 0;
  size_t maps_ = 0;
};

}  // namespace

Result<Field> FitToTable(const Schema& schema, const TableTarget& target, Losses& losses) {
  Field root = schema.root;
  if (!schema.Resolve(*root.type).Is<StructType>()) {
    losses.Add("root", "", "a table's rows are structs; written as one column, named value");
    root.name = "value";
    root = {.type = MakeType(StructType{{root}})};
  } else if (std::exchange(root.nullable, false)) {
    losses.NoPlace("nullable", "", "a null row");
  }
  return Fitter(schema, target, losses).Fit(root, Role::kRoot, "");
}

std::string SourcePath(std::string_view parent, const Field& member) {
  return FieldPath(parent, member.aliases.empty() ? member.name : member.aliases.front());
}

std::optional<Shape> DecimalStandIn(const DecimalType& decimal, int max_precision) {
  if (!decimal.precision) return StringType{};
  // PostgreSQL and Oracle allow a scale below zero, or above the precision.
  const int64_t scale = std::max(decimal.scale, 0);
  const int64_t digits = std::max<int64_t>(int64_t{*decimal.precision} - decimal.scale, 0) + scale;
  if (digits < 1 || digits > max_precision) return StringType{};
  if (digits == *decimal.precision && scale == decimal.scale) return std::nullopt;
  return DecimalType{static_cast<int>(digits), static_cast<int>(scale)};
}

bool IsScalarValue(const Type& type, const Json& value) {
  if (const auto* integer = type.As<IntegerType>()) return IsWithin(*integer, value);
  if (type.Is<BooleanType>()) return value.is_bool();
  if (type.Is<FloatType>()) return value.is_number();
  if (!value.is_string()) return false;
  std::string text = value.text();
  if (IsTemporal(type)) return TemporalCount(type, text).has_value();
  if (const auto* choice = type.As<EnumType>()) return std::ranges::contains(choice->symbols, text);
  if (type.Is<BinaryType>() || type.Is<FixedType>()) return FromHex(text).has_value();
  if (type.Is<UuidType>()) return std::erase(text, '-') == 4 && text.size() == 32 && FromHex(text);
  if (type.Is<DecimalType>()) {
    if (text.starts_with('-')) text.erase(0, 1);
    return std::erase(text, '.') <= 1 && !text.empty() &&
           text.find_first_not_of("0123456789") == std::string::npos;
  }
  return type.Is<StringType>();
}

}  // namespace weir
