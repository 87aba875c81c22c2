// Which type a conjunction of schemas describes.
#include <algorithm>
#include <unordered_set>

#include "formats/jsonschema/field_keywords.h"
#include "formats/jsonschema/reader.h"
#include "formats/jsonschema/scalars.h"
#include "schema/spelling.h"

namespace weir::jsonschema {
namespace {

constexpr Kinds kValues = kAnything & ~kNulls;

bool AllowsAll(const Json& schema) {
  return schema.AsBool() == true || (schema.is_object() && schema.members().empty());
}

Type TakeScalar(Conjunction& all, Kinds kind, bool is_file) {
  Json keywords = is_file ? Json::Object({{"type", "file"}}) : Json::Object();
  for (const char* keyword :
       {"format", "contentEncoding", "minimum", "maximum", "minLength", "maxLength", "x-precision",
        "x-scale", "x-time-unit", "x-interval", "x-geometry", "x-fixed-size"}) {
    if (!all.Peek(keyword).is_null()) keywords.Add(keyword, all.Peek(keyword));
  }
  // In draft 4 these make the bound more than the type's range.
  if (all.Peek("exclusiveMinimum").AsBool() == true) keywords.Set("minimum", {});
  if (all.Peek("exclusiveMaximum").AsBool() == true) keywords.Set("maximum", {});
  Type type = ReadScalar(kind, keywords);
  const Json& spelling = type.carrier ? type.carrier->attributes : type.attributes;
  for (const auto& [keyword, value] : spelling.members()) {
    for (const Conjunction::Use& use : all.Uses(keyword)) {
      if (*use.value == value) all.Take(*use.value);
    }
  }
  return type;
}

EnumType TakeEnum(Conjunction& all, const std::vector<const Json*>& values) {
  EnumType choice;
  for (const Json* value : values) {
    if (value->is_string()) choice.symbols.push_back(value->text());
  }
  const Json& fallback = all.Peek("x-enum-default");
  if (fallback.is_string() && std::ranges::contains(choice.symbols, fallback.text())) {
    choice.fallback = fallback.text();
    all.Take(fallback);
  }
  return choice;
}

}  // namespace

Result<std::optional<Reader::Draft>> Reader::ReadShape(Conjunction& all, const Site& site,
                                                       Field& field) {
  const bool is_file = all.Peek("type").text() == "file";
  const bool is_typed = !all.Uses("type").empty();
  Kinds kinds = TakeKinds(all);
  const auto values = all.TakeValues(kinds);
  const Kinds described = all.Described() & kinds;
  const bool has_format = !all.Uses("format").empty() || !all.Uses("contentEncoding").empty();
  if (!values && described == 0 && !(is_typed && has_format) && !all.Choices().empty()) {
    WEIR_ASSIGN_OR_RETURN(std::optional<Uniter::United> united, ReadChoice(all, kinds, site));
    if (united) {
      if (united->field.source_type.empty()) united->field.source_type = field.source_type;
      field = std::move(united->field);
      field.nullable = (field.nullable && (kinds & kNulls) != 0) || all.adds_null();
      if (!united->is_new) return std::nullopt;
      return Draft{*field.type};
    }
  }
  if (values) {
    kinds = 0;
    for (const Json* value : *values) kinds |= KindOfValue(*value);
    // 1 and 2 are numbers, where the schema calls them that.
    if ((kinds & kIntegers) != 0 && field.source_type.starts_with("number")) kinds |= kFractions;
  } else if (!is_typed && described != 0) {
    const Kinds of_branches = KindsOfBranches(all) & kinds;
    kinds = of_branches != 0 ? of_branches : described;
  }
  field.nullable = (kinds & kNulls) != 0 || all.adds_null();
  kinds &= kValues;
  if (kinds == kValues && described == 0 && !values) return Draft{{.shape = VariantType{}}};
  if (kinds == 0) {
    Draft nothing = {{.shape = NullType{}}};
    if (!field.nullable) nothing.type.attributes.Add("not", Json::Object());
    return nothing;
  }
  if (values && kinds == kStrings) return Draft{{.shape = TakeEnum(all, *values)}};
  if (is_file) return Draft{TakeScalar(all, kStrings, true)};
  WEIR_ASSIGN_OR_RETURN(Draft draft, ReadKinds(all, kinds, site));
  if (values) {
    Json listed = Json::Array();
    for (const Json* value : *values) {
      if (!value->is_null()) listed.Push(*value);
    }
    draft.type.attributes.Add("enum", std::move(listed));
  }
  return draft;
}

// Nothing if the first choice does not decide the type, as one between lists of `required` does
// not.
Result<std::optional<Uniter::United>> Reader::ReadChoice(Conjunction& all, Kinds kinds,
                                                         const Site& site) {
  const Conjunction::Use choice = all.Choices().front();
  const std::vector<Json>& branches = choice.value->items();
  std::vector<Field> options;
  for (const Json& branch : branches) {
    Site inner = site.Inner(site.path);
    inner.hint += Format("_{}", options.size() + 1);
    inner.has_field = false;
    WEIR_ASSIGN_OR_RETURN(options.emplace_back(), ReadField({&branch}, inner));
    if ((KindsOfType(*options.back().type) & ~kinds) != 0) return std::nullopt;
  }
  Uniter::United united = uniter_.Unite(options);
  const auto* merged = united.field.type->As<UnionType>();
  if (united.field.type->Is<VariantType>() && united.is_new) return std::nullopt;
  if (!united.is_exact) return united;
  all.Take(*choice.value);
  if (united.is_new && merged != nullptr && choice.value == choice.schema->Find("oneOf") &&
      Overlaps(*merged)) {
    Json attributes = Json::Object({{std::string(kExclusive), true}});
    united.field.type = MakeType(Type{.shape = *merged, .attributes = std::move(attributes)});
  }
  return united;
}

// What the branches of the first choice say that they are; 0 unless all of them say.
Kinds Reader::KindsOfBranches(const Conjunction& all) const {
  const std::vector<Conjunction::Use> choices = all.Choices();
  if (choices.empty()) return 0;
  Kinds kinds = 0;
  for (const Json& branch : choices.front().value->items()) {
    const Json* target = references_.Target(branch);
    const Json& type = (target != nullptr ? *target : branch)["type"];
    if (type.is_null()) return 0;
    kinds |= KindsNamed(type);
  }
  return kinds;
}

Result<Reader::Draft> Reader::ReadKinds(Conjunction& all, Kinds kinds, const Site& site) {
  const Kinds numbers = (kinds & kFractions) != 0 ? kNumbers : kIntegers;
  std::vector<Draft> drafts;
  for (const Kinds kind : {kStrings, numbers, kBooleans, kArrays, kObjects}) {
    if ((kinds & kind) == 0) continue;
    WEIR_ASSIGN_OR_RETURN(drafts.emplace_back(), ReadKind(all, kind, site));
  }
  if (drafts.size() == 1) return std::move(drafts.front());
  UnionType choice;
  Site inner = site;
  inner.hint += "_object";
  for (Draft& draft : drafts) choice.branches.push_back(Seal(std::move(draft), nullptr, inner));
  return Draft{{.shape = std::move(choice)}};
}

Result<Reader::Draft> Reader::ReadKind(Conjunction& all, Kinds kind, const Site& site) {
  if (kind == kArrays) return ReadList(all, site);
  if (kind == kObjects) return ReadObject(all, site);
  return Draft{TakeScalar(all, kind, false)};
}

// A tuple is a list of any of its items' types, and keeps the positions as attributes.
Result<Reader::Draft> Reader::ReadList(Conjunction& all, const Site& site) {
  Site inner = site.Inner(ElementPath(site.path));
  inner.hint += "_item";
  const bool is_old = all.Uses("prefixItems").empty();
  const Json& prefix = all.Peek(is_old ? "items" : "prefixItems");
  const Json& rest = all.Peek(is_old ? "additionalItems" : "items");
  if (prefix.items().empty()) {
    Schemas items = all.TakeAll("items");
    std::erase_if(items, [](const Json* schema) { return schema->is_array(); });
    WEIR_ASSIGN_OR_RETURN(Field element, ReadField(items, inner));
    return Draft{{.shape = ListType{std::move(element)}}};
  }
  std::vector<Schemas> alternatives;
  for (const Json& item : prefix.items()) alternatives.push_back({&item});
  if (!rest.is_null() && !rest.is_array()) alternatives.push_back({&rest});
  WEIR_ASSIGN_OR_RETURN(Field element, ReadEither(alternatives, inner));
  Draft tuple = {{.shape = ListType{std::move(element)}}};
  const auto whole = [this](const Json& schema) { return residue_.Whole(schema); };
  tuple.type.attributes.Add("prefixItems", MapSubschemas("prefixItems", prefix, whole));
  if (!rest.is_null() && !rest.is_array()) tuple.type.attributes.Add("items", whole(rest));
  all.Take(prefix);
  all.Take(rest);
  return tuple;
}

Result<Reader::Draft> Reader::ReadObject(Conjunction& all, const Site& site) {
  Draft draft = {.type = {.shape = StructType{}}, .properties = all.TakeProperties()};
  const Schemas others = all.TakeAll("additionalProperties");
  const bool is_closed =
      std::ranges::any_of(others, [](const Json* other) { return other->AsBool() == false; });
  std::vector<const Json::Member*> patterns;
  std::unordered_set<std::string_view> seen;
  for (const Json* declared : all.TakeAll("patternProperties")) {
    for (const Json::Member& pattern : declared->members()) {
      if (seen.insert(pattern.key).second) patterns.push_back(&pattern);
    }
  }
  const bool is_open = others.empty() || AllowsAll(*others.back());
  const auto keep_as_attributes = [&] {
    Json kept = Json::Object();
    for (const Json::Member* pattern : patterns) {
      kept.Add(pattern->key, residue_.Whole(pattern->value));
    }
    if (!patterns.empty()) draft.type.attributes.Add("patternProperties", std::move(kept));
    if (!is_closed && is_open) return;
    draft.type.attributes.Add("additionalProperties",
                              is_closed ? Json(false) : residue_.Whole(*others.back()));
  };
  if (!draft.properties.empty()) {
    keep_as_attributes();
    if (!is_closed) WEIR_RETURN_IF_ERROR(AddBranchProperties(all, draft.properties));
    return draft;
  }
  if (is_closed && patterns.empty()) return draft;

  Site inner = site.Inner(ValuePath(site.path));
  inner.hint += "_value";
  MapType map;
  WEIR_ASSIGN_OR_RETURN(map.key, ReadKey(all, site.Inner(KeyPath(site.path))));
  std::vector<Schemas> alternatives;
  alternatives.reserve(patterns.size() + 1);
  for (const Json::Member* pattern : patterns) alternatives.push_back({&pattern->value});
  if (!is_closed && (patterns.empty() || !is_open)) alternatives.push_back(others);
  WEIR_ASSIGN_OR_RETURN(map.value, ReadEither(alternatives, inner));
  if (is_closed && patterns.size() == 1 && map.key.source_type.empty()) {
    map.key.constraints.pattern = patterns.front()->key;
  } else if (!patterns.empty()) {
    keep_as_attributes();
  }
  draft.type.shape = std::move(map);
  return draft;
}

Result<Field> Reader::ReadKey(Conjunction& all, const Site& site) {
  static const TypePtr kString = MakeType(StringType{});
  const Schemas names = all.TakeAll("propertyNames");
  const Schemas typed = all.TakeAll("x-map-key");
  if (names.empty() && typed.empty()) return Field{.type = kString};
  WEIR_ASSIGN_OR_RETURN(Field key, ReadField(typed.empty() ? names : typed, site));
  key.nullable = false;
  if (typed.empty() && (key.type->Is<UnionType>() || KindsOfType(*key.type) != kStrings)) {
    key = {.type = kString, .constraints = key.constraints, .source_type = "string"};
    for (const Json* schema : names) {
      Conjoin(key.attributes, Json::Object({{"allOf", Json::Array({residue_.Whole(*schema)})}}));
    }
    // A pattern alone is the usual case, and the constraints hold it.
    const auto is_held = [](const Json::Member& keyword) {
      return keyword.key == "pattern" || keyword.key == "format" || keyword.key.ends_with("Length");
    };
    if (names.size() == 1 && names[0]->is_object() &&
        std::ranges::all_of(names[0]->members(), is_held)) {
      key.attributes = Json::Object();
    }
  }
  return key;
}

// A table wants a column for a property that only some branches of a choice have.
Status Reader::AddBranchProperties(const Conjunction& all, std::vector<Property>& properties) {
  Schemas branches;
  for (const Conjunction::Use& choice : all.Choices()) {
    for (const Json& branch : choice.value->items()) branches.push_back(&branch);
  }
  for (const char* keyword : {"then", "else"}) {
    for (const Conjunction::Use& use : all.Uses(keyword)) branches.push_back(use.value);
  }
  if (branches.empty()) return {};
  std::unordered_map<std::string_view, size_t> places;
  for (const Property& property : properties) places.emplace(property.name, places.size());
  const size_t own = properties.size();
  for (const Json* branch : branches) {
    WEIR_ASSIGN_OR_RETURN(Conjunction inner, Conjunction::Of({branch}, true, references_, budget_));
    for (Property& property : inner.TakeProperties()) {
      const size_t place = places.emplace(property.name, properties.size()).first->second;
      if (place == properties.size()) properties.push_back({.name = property.name});
      if (place >= own) properties[place].alternatives.push_back(std::move(property.schemas));
    }
  }
  return {};
}

Result<Field> Reader::ReadEither(const std::vector<Schemas>& alternatives, const Site& site) {
  if (alternatives.size() == 1) return ReadField(alternatives.front(), site);
  std::vector<Field> options;
  for (const Schemas& schemas : alternatives) {
    WEIR_ASSIGN_OR_RETURN(options.emplace_back(), ReadField(schemas, site));
  }
  return uniter_.Unite(options).field;
}

}  // namespace weir::jsonschema
