#include "formats/common/table_fit.h"

#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "schema/spelling.h"
#include "schema/values.h"
#include "schema/walk.h"

namespace weir {
namespace {

enum class Role { kRoot, kMember, kElement };

// Whether a default of `original` is still one of `fitted`, as it is spelt.
bool DefaultSurvives(const Json& value, const Type& original, const Type& fitted) {
  if (IsContainer(fitted)) return false;
  if (IsTemporal(fitted)) return TemporalCount(fitted, value.text()).has_value();
  if (fitted.Is<FloatType>()) return value.is_number();
  if (fitted.Is<UuidType>()) return value.text().size() == 36;
  if (fitted.Is<DecimalType>()) return value.is_string();
  return original.shape.index() == fitted.shape.index() || fitted.Is<StringType>();
}

class Fitter {
 public:
  Fitter(const Schema& schema, const TableTarget& target, Losses& losses)
      : target_(target), losses_(losses), is_own_(schema.format == target.format) {}

  Result<Field> Fit(const Field& original, Role role, const std::string& path) {
    Field field = original;
    WEIR_ASSIGN_OR_RETURN(Shape shape, FitShape(*original.type, path));
    Type type{.shape = std::move(shape)};
    if (is_own_) {
      type.attributes = original.type->attributes;
    } else {
      losses_.Attributes(path, std::exchange(field.attributes, Json::Object()));
      losses_.Attributes(path, original.type->attributes);
    }
    field.type = MakeType(std::move(type));
    FitDefault(*original.type, path, field);
    FitDoc(*original.type, role, path, field);
    FitConstraints(role, path, field.constraints);
    FitLabels(*original.type, role, path, field);
    return field;
  }

 private:
  Result<Shape> FitShape(const Type& type, const std::string& path) {
    if (const auto* ref = type.As<RefType>()) {
      return Fail(ErrorKind::kUnsupported,
                  "field {}: {} contains itself, and a table cannot hold recursion", path,
                  ref->name);
    }
    if (const auto* members = type.As<StructType>()) return FitStruct(members->fields, path);
    if (const auto* choice = type.As<UnionType>()) return FitUnion(*choice, path);
    if (const auto* list = type.As<ListType>()) {
      WEIR_ASSIGN_OR_RETURN(Field element, Fit(list->element, Role::kElement, ElementPath(path)));
      return ListType{std::move(element)};
    }
    if (const auto* map = type.As<MapType>()) {
      WEIR_ASSIGN_OR_RETURN(Field key, Fit(map->key, Role::kElement, KeyPath(path)));
      WEIR_ASSIGN_OR_RETURN(Field value, Fit(map->value, Role::kElement, ValuePath(path)));
      if (std::exchange(key.nullable, false))
        losses_.NoPlace("nullable", KeyPath(path), "a null key");
      return MapType{std::move(key), std::move(value)};
    }
    const std::optional<Shape> stand_in = is_own_ ? std::nullopt : target_.stand_in(type);
    if (stand_in) losses_.Replaced(path, type, {.shape = *stand_in});
    return stand_in.value_or(type.shape);
  }

  Result<Shape> FitStruct(const std::vector<Field>& fields, const std::string& path) {
    fields_ += fields.size();
    if (fields_ > kMaxFields) {
      return Fail(ErrorKind::kLimit, "as a table it has more fields than the limit of {}",
                  kMaxFields);
    }
    UniqueNames names(target_.ignores_case);
    std::vector<bool> is_free;
    is_free.reserve(fields.size());
    for (const Field& field : fields) is_free.push_back(names.Reserve(field.name));
    StructType result;
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string field_path = FieldPath(path, fields[i].name);
      WEIR_ASSIGN_OR_RETURN(Field field, Fit(fields[i], Role::kMember, field_path));
      if (!is_free[i]) {
        field.name = names.Claim(field.name);
        losses_.Add("name", field_path,
                    Format("the name clashes with another field's; written as {}", field.name));
      }
      result.fields.push_back(std::move(field));
    }
    return result;
  }

  Result<Shape> FitUnion(const UnionType& choice, const std::string& path) {
    losses_.Add("type", path,
                "a table has no union; written as a struct with an optional field for each branch");
    std::vector<Field> fields;
    fields.reserve(choice.branches.size());
    for (const TypePtr& branch : choice.branches) {
      fields.push_back({.name = BranchName(*branch), .type = branch, .nullable = true});
    }
    return FitStruct(fields, path);
  }

  // Null needs no place: it is what a table gives for an optional column that is missing.
  void FitDefault(const Type& original, const std::string& path, Field& field) {
    if (!field.default_value) return;
    Json value = *std::exchange(field.default_value, std::nullopt);
    if (value.is_null()) return;
    if (target_.holds_scalar_defaults &&
        (is_own_ || DefaultSurvives(value, original, *field.type))) {
      field.default_value = std::move(value);
    } else {
      losses_.NoPlace("default", path, "the default " + ToJson(value));
    }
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

  void FitConstraints(Role role, const std::string& path, Constraints& constraints) {
    if (!(role == Role::kMember ? target_.holds_member_lengths : target_.holds_element_lengths)) {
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
    if (!field.tags.empty() && !target_.holds_tags) {
      losses_.NoPlace("tags", path, "the tags " + Join(std::exchange(field.tags, {}), ", "));
    }
    std::vector<std::string> aliases = std::exchange(field.aliases, {});
    aliases.insert(aliases.end(), original.aliases.begin(), original.aliases.end());
    if (!aliases.empty()) losses_.NoPlace("aliases", path, "the aliases " + Join(aliases, ", "));
  }

  const TableTarget& target_;
  Losses& losses_;
  bool is_own_;  // whether the schema was read from the target's format
  size_t fields_ = 0;
};

}  // namespace

Result<Field> FitToTable(const Schema& schema, const TableTarget& target, Losses& losses) {
  Field root = schema.root;
  if (!root.type->Is<StructType>()) {
    losses.Add("root", "", "a table's rows are structs; written as one column, named value");
    root.name = "value";
    root = {.type = MakeType(StructType{{root}})};
  } else if (std::exchange(root.nullable, false)) {
    losses.NoPlace("nullable", "", "a null row");
  }
  return Fitter(schema, target, losses).Fit(root, Role::kRoot, "");
}

bool FitsTable(const DecimalType& decimal) { return decimal.precision && *decimal.precision <= 38; }

}  // namespace weir
