#include "compare/jsonschema/rules.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>

#include "compare/jsonschema/node.h"

namespace weir::jsonschema {
namespace {

constexpr std::string_view kReadersFirst =
    "Keep OLD's restriction until every reader has been upgraded.";

// What a registry refuses. The rules for limits and for undeclared members are made below.
constexpr auto kRefused = std::to_array<CompatibilityRule>({
    {"type_changed", "The two are different kinds of schema: a string and a number, or an enum.",
     "Keep the old type as a branch of an anyOf, or add a property for the new one.",
     "Add a property for the new type, or upgrade every reader before writing it."},
    {"type_narrowed", "The reader has `integer` where the writer has `number`.",
     "Keep the wider type.", "Upgrade every reader before writing the wider type."},
    {"property_added_to_open_content_model",
     "The reader declares a property that the writer's open object may hold with any value.",
     "Close the object with \"additionalProperties\": false before adding properties to it, or "
     "use mode FORWARD.",
     "Keep the property, or close the object with \"additionalProperties\": false."},
    {"required_property_added_to_unopen_content_model",
     "The reader requires a property that the writer does not declare.",
     "Make the new property optional.", "Keep the property until no reader requires it."},
    {"property_added_not_covered_by_partially_open_content_model",
     "The reader declares a property more narrowly than the writer's pattern or "
     "`additionalProperties` had it.",
     "Let the property take all that OLD allowed under its name, or choose another name.",
     "Keep the property's declaration."},
    {"property_removed_not_covered_by_partially_open_content_model",
     "The reader's pattern or `additionalProperties` refuses a property of the writer's.",
     "Keep the property, and mark it deprecated.",
     "Give the new property a type that OLD allows under its name, or upgrade readers first."},
    {"property_removed_from_closed_content_model",
     "The reader's closed object lacks a property of the writer's.",
     "Keep the property as an optional one, and mark it deprecated.",
     "Upgrade every reader before writing the new property: a closed object refuses it."},
    {"required_attribute_added", "The reader requires a property that the writer has as optional.",
     "Keep the property optional.", "Keep the property required until no reader requires it."},
    {"dependency_array_added", "Only the reader has a property that needs others beside it.",
     "Drop the dependency, and check it where the record is produced.", kReadersFirst},
    {"dependency_array_extended", "A property of the reader's needs more others beside it.",
     "Keep the dependency's old list.", kReadersFirst},
    {"dependency_array_changed", "A property of the reader's needs different others beside it.",
     "Keep the dependency's old list, or a part of it.", kReadersFirst},
    {"dependency_schema_added", "Only the reader has a schema that a property brings into force.",
     "Drop the dependency, and check it where the record is produced.", kReadersFirst},
    {"schema_added", "Only the reader says what an array's items are.",
     "Leave the items open, or add a property for the typed array.", kReadersFirst},
    {"unique_items_added", "Only the reader wants an array's items to differ.",
     "Drop uniqueItems, and remove repeats where the record is produced.", kReadersFirst},
    {"item_added_to_open_content_model",
     "The reader declares a position that the writer's open tuple may hold with any value.",
     "Close the tuple before adding positions to it, or use mode FORWARD.",
     "Keep the position, or close the tuple."},
    {"item_added_not_covered_by_partially_open_content_model",
     "The reader declares a position more narrowly than the writer had further items.",
     "Let the position take all that OLD allowed for further items.",
     "Keep the position's declaration."},
    {"item_removed_not_covered_by_partially_open_content_model",
     "The reader's schema for further items refuses a position of the writer's.",
     "Keep the position.", "Give the new position a type that OLD allows for further items."},
    {"item_removed_from_closed_content_model", "The reader's closed tuple is shorter.",
     "Keep the position.", "Upgrade every reader before writing the longer tuple."},
    {"pattern_added", "Only the reader has a `pattern`.",
     "Drop the pattern, and check it where the record is produced.", kReadersFirst},
    {"pattern_changed", "The two have a different `pattern`, compared as text.",
     "Keep the old pattern as a branch of an anyOf, or drop it.", kReadersFirst},
    {"multiple_of_added", "Only the reader has a `multipleOf`.", "Drop multipleOf.", kReadersFirst},
    {"multiple_of_expanded", "The reader's `multipleOf` is a multiple of the writer's.",
     "Keep the old step, or one that divides it.", kReadersFirst},
    {"multiple_of_changed", "Neither `multipleOf` divides the other.",
     "Keep the old step, or one that divides it.", kReadersFirst},
    {"enum_array_narrowed", "The reader's `enum` lacks values of the writer's.",
     "Keep the values: old records may hold them.",
     "Upgrade every reader before writing the new values."},
    {"enum_array_changed", "Each `enum` has values that the other lacks, or a `const` differs.",
     "Keep the old values beside the new ones.",
     "Upgrade every reader before writing the new values."},
    {"not_type_extended", "The reader's `not` rules out more.", "Rule out no more than OLD does.",
     kReadersFirst},
    {"combined_type_changed", "The two combine their branches in different ways.",
     "Keep the keyword, or change it to anyOf.", "Keep the keyword."},
    {"sum_type_narrowed", "The reader's `anyOf`, `oneOf` or list of types has fewer branches.",
     "Keep the branch.", "Upgrade every reader before writing the new branch."},
    {"product_type_extended", "The reader's `allOf` has more branches.",
     "Make the change within a branch that OLD has.", kReadersFirst},
    {"combined_type_subschemas_changed", "The branches cannot be paired so that each is readable.",
     "Keep the old branch as it was, and add the changed one beside it.",
     "Keep the branch as it was until every reader has been upgraded."},
});

constexpr auto kLetThrough = std::to_array<CompatibilityRule>({
    {"required_attribute_with_default_added",
     "The reader requires an optional property of the writer's, and has a default for it.",
     "Keep the property optional: validators do not fill in defaults.",
     "Keep the property required until no reader requires it."},
    {"required_property_with_default_added_to_unopen_content_model",
     "The reader requires a property that the writer does not declare, and has a default for it.",
     "Make the new property optional: validators do not fill in defaults.",
     "Keep the property until no reader requires it."},
    {"required_name_added", "The reader requires a name that one of the two does not declare.",
     "Take the name out of required.", "Keep the name required until no reader requires it."},
    {"type_keyword_added", "The writer has a type's keywords but no `type`, and so allows others.",
     "Leave type out, unless no record holds a value of another.", "Keep the type."},
    {"pattern_properties_changed", "The reader's `patternProperties` allow less.",
     "Keep the old patterns, and what they allow.", kReadersFirst},
    {"property_names_changed", "The reader's `propertyNames` allows less.",
     "Keep allowing the old names.", kReadersFirst},
    {"contains_changed", "The reader's `contains` asks for more.", "Ask for no more than OLD does.",
     kReadersFirst},
    {"condition_changed", "The reader's `if`, `then` and `else` ask for more.",
     "Apply the condition only to records that OLD cannot write.", kReadersFirst},
    {"format_changed",
     "The reader has a standard `format` or a `contentEncoding` that the writer does not promise.",
     "Keep the old format, and add a property for the new one.", kReadersFirst},
    {"one_of_overlaps", "A value of the writer's matches several branches of the reader's `oneOf`.",
     "Use anyOf, or tell the branches apart by a required const.",
     "Keep the values within one branch of OLD's oneOf."},
    {"value_refused", "The reader refuses a value of the writer's for some other reason.",
     "Widen NEW until it allows the witness.", "Narrow NEW until it no longer allows the witness."},
    {"definition_removed", "In a file of definitions, the reader lacks one of the writer's.",
     "Keep the definition: other files may refer to it.",
     "Upgrade every reader before writing records of the new definition."},
});

class Table {
 public:
  Table() : rules_(kRefused.begin(), kRefused.end()) {
    for (const LimitKind& limit : kLimitKinds) AddLimit(limit);
    AddUndeclared("additional_properties", "additionalProperties");
    AddUndeclared("unevaluated_properties", "unevaluatedProperties");
    AddUndeclared("additional_items", "additionalItems");
    AddUndeclared("unevaluated_items", "unevaluatedItems");
    rules_.insert(rules_.end(), kLetThrough.begin(), kLetThrough.end());
  }

  std::span<const CompatibilityRule> rules() const { return rules_; }

 private:
  void AddLimit(const LimitKind& limit) {
    Add(Format("{}_added", limit.rule), Format("Only the reader has `{}`.", limit.keyword),
        Format("Drop {}, and check it where the record is produced.", limit.keyword));
    Add(Format("{}_{}", limit.rule, limit.is_upper ? "decreased" : "increased"),
        Format("The reader's `{}` is {}.", limit.keyword, limit.is_upper ? "lower" : "higher"),
        Format("Keep the old {}, or {} it.", limit.keyword, limit.is_upper ? "raise" : "lower"));
  }

  void AddUndeclared(std::string_view rule, std::string_view keyword) {
    const std::string advice = Format(
        "Leave {} as it was. If no record holds more than OLD declares, make this one "
        "change under mode NONE.",
        keyword);
    Add(Format("{}_removed", rule), Format("Only the reader's `{}` is `false`.", keyword), advice);
    Add(Format("{}_narrowed", rule), Format("Only the reader has a schema for `{}`.", keyword),
        advice);
  }

  void Add(std::string id, std::string summary, std::string advice) {
    rules_.push_back({texts_.emplace_back(std::move(id)), texts_.emplace_back(std::move(summary)),
                      texts_.emplace_back(std::move(advice)), kReadersFirst});
  }

  std::deque<std::string> texts_;
  std::vector<CompatibilityRule> rules_;
};

}  // namespace

std::span<const CompatibilityRule> Rules() {
  static const Table kTable;
  return kTable.rules();
}

const CompatibilityRule* RuleNamed(std::string_view id) {
  const auto found = std::ranges::find(Rules(), id, &CompatibilityRule::id);
  if (found == Rules().end()) std::abort();
  return &*found;
}

}  // namespace weir::jsonschema
