#include "formats/jsonschema/field_keywords.h"

#include <algorithm>

#include "formats/common/writing.h"
#include "formats/jsonschema/scalars.h"
#include "schema/constraints.h"

namespace weir::jsonschema {
namespace {

constexpr std::string_view kOrNull = " or null";
constexpr std::string_view kInBranch = ", in a branch";

// The standard keyword that says `rule`, a key of ValueRules, of `type`; empty if none does.
std::string_view StandardKeyword(std::string_view rule, const Type& type) {
  if (type.Is<MapType>() && rule == "minItems") return "minProperties";
  if (type.Is<MapType>() && rule == "maxItems") return "maxProperties";
  // The standard lengths would count base64's characters.
  if (rule.ends_with("Length") && (type.Is<BinaryType>() || type.Is<FixedType>())) return "";
  return Validates(rule) && (KeywordOf(rule).about & KindsOfType(type)) != 0 ? rule : "";
}

std::string Extension(std::string_view rule) { return "x-" + std::string(rule); }

class RuleReader {
 public:
  RuleReader(Conjunction& all, const Type& type) : all_(all), type_(type) {}

  void Count(std::string_view rule, std::optional<int64_t>& count) {
    for (const Conjunction::Use& use : Uses(rule)) {
      const int64_t given = WholeNumber(*use.value).value_or(-1);
      if (given < 0) continue;
      all_.Take(*use.value);
      const int64_t known = count.value_or(given);
      count = rule.starts_with("min") ? std::max(given, known) : std::min(given, known);
    }
  }

  // A second one that differs is left for the attributes.
  void Text(std::string_view rule, std::string& text) {
    for (const Conjunction::Use& use : Uses(rule)) {
      if (!use.value->is_string() || (!text.empty() && text != use.value->text())) continue;
      all_.Take(*use.value);
      text = use.value->text();
    }
  }

  void Flag(std::string_view rule, bool& flag) {
    for (const Conjunction::Use& use : Uses(rule)) {
      if (use.value->is_bool()) all_.Take(*use.value);
      flag = flag || use.value->AsBool() == true;
    }
  }

  void Step(std::optional<Json>& step) {
    for (const Conjunction::Use& use : Uses("multipleOf")) {
      if (step && *step != *use.value) continue;
      all_.Take(*use.value);
      step = *use.value;
    }
  }

  // `sign` is 1 for the lower bound, and -1 for the upper.
  void Limit(std::string_view inclusive, std::string_view exclusive, int sign,
             std::optional<Bound>& bound) {
    for (const std::string_view rule : {inclusive, exclusive}) {
      for (const Conjunction::Use& use : Uses(rule)) {
        const Json& value = *use.value;
        if (value.is_bool() || value.is_number() || value.is_string()) all_.Take(value);
        if (!value.is_number() && !value.is_string()) continue;
        const bool is_open = rule == exclusive || (*use.schema)[exclusive].AsBool() == true;
        const long double gain = bound ? sign * (Magnitude(value) - Magnitude(bound->value)) : 1;
        if (gain < 0 || (gain == 0 && !is_open)) continue;
        bound = Bound{type_.Is<DecimalType>() ? Json(value.text()) : value, is_open};
      }
    }
  }

 private:
  std::vector<Conjunction::Use> Uses(std::string_view rule) const {
    const std::string_view standard = StandardKeyword(rule, type_);
    std::vector<Conjunction::Use> uses = all_.Uses(Extension(rule));
    if (standard.empty()) return uses;
    for (const Conjunction::Use& use : all_.Uses(standard)) uses.push_back(use);
    return uses;
  }

  Conjunction& all_;
  const Type& type_;
};

void TakeNumber(Conjunction& all, std::string_view keyword, std::optional<int64_t>& number) {
  if (all.Peek(keyword).AsInt()) number = all.TakeFirst(keyword, Json::Kind::kNumber)->AsInt();
}

void TakeStrings(Conjunction& all, std::string_view keyword, std::vector<std::string>& strings) {
  const std::vector<Json>& items = all.Peek(keyword).items();
  if (items.empty() || !std::ranges::all_of(items, &Json::is_string)) return;
  all.TakeAll(keyword);
  strings.clear();
  for (const Json& item : items) strings.push_back(item.text());
}

// Whether a reader would take the keyword for a part of the type, or cannot take it at all.
bool IsMistakable(std::string_view keyword, const Json& value, const Type& type,
                  const Json& spelling) {
  if (!Fits(KeywordOf(keyword), value)) return true;
  if (keyword != "format") return spelling[keyword] == value;
  if (spelling.Find("format") != nullptr) return true;
  const Kinds kinds = KindsNamed(spelling["type"]);
  if (type.Is<EnumType>() || (kinds & (kStrings | kNumbers)) == 0) return false;
  const Type read = ReadScalar(kinds, Json::Object({{"format", value}}));
  return read.carrier->attributes.Find("format") != nullptr;
}

}  // namespace

void TakeFieldKeywords(Conjunction& all, const Type& type, Field& field) {
  Constraints& constraints = field.constraints;
  RuleReader rules(all, type);
  rules.Count("minLength", constraints.min_length);
  rules.Count("maxLength", constraints.max_length);
  rules.Count("minItems", constraints.min_items);
  rules.Count("maxItems", constraints.max_items);
  rules.Text("pattern", constraints.pattern);
  rules.Text("format", constraints.format);
  rules.Text("references", constraints.references);
  rules.Flag("uniqueItems", constraints.unique_items);
  rules.Flag("unique", constraints.unique);
  rules.Flag("padded", constraints.padded);
  rules.Step(constraints.multiple_of);
  rules.Limit("minimum", "exclusiveMinimum", 1, constraints.minimum);
  rules.Limit("maximum", "exclusiveMaximum", -1, constraints.maximum);
  TakeNumber(all, "x-primary-key", constraints.key_position);
  TakeNumber(all, "x-field-id", field.id);
  TakeStrings(all, "x-aliases", field.aliases);
  TakeStrings(all, "x-tags", field.tags);
  if (const Schemas defaults = all.TakeAll("default"); !defaults.empty()) {
    field.default_value = *defaults.back();
  }
}

Json WriteFieldKeywords(const Field& field, const Json& spelling) {
  const Constraints& constraints = field.constraints;
  Json rules = ValueRules(constraints);
  if (constraints.max_length) rules.Add("maxLength", *constraints.max_length);
  if (constraints.padded) rules.Add("padded", true);
  Json keywords = Json::Object();
  for (const auto& [rule, given] : rules.members()) {
    const std::string_view standard = StandardKeyword(rule, *field.type);
    const bool is_decimal = field.type->Is<DecimalType>() && KeywordOf(rule).about == kNumbers;
    const Json value = is_decimal ? WriteValue(field, given).value_or(given) : given;
    const bool is_standard =
        !standard.empty() && !IsMistakable(standard, value, *field.type, spelling);
    keywords.Add(is_standard ? std::string(standard) : Extension(rule), value);
  }
  if (constraints.key_position) keywords.Add("x-primary-key", *constraints.key_position);
  if (field.id) keywords.Add("x-field-id", *field.id);
  if (!field.aliases.empty()) keywords.Add("x-aliases", StringList(field.aliases));
  if (!field.tags.empty()) keywords.Add("x-tags", StringList(field.tags));
  return keywords;
}

Type Fold(const Field& field) {
  Type type = *field.type;
  if (!field.doc.empty()) type.doc = field.doc;
  Json keywords = WriteFieldKeywords(field, type.carrier ? type.carrier->attributes : Json());
  if (field.default_value) keywords.Add("default", *field.default_value);
  Conjoin(type.attributes, keywords);
  Conjoin(type.attributes, field.attributes);
  return type;
}

bool IsBare(const Field& field) {
  return field.doc.empty() && !field.default_value && !field.id && field.aliases.empty() &&
         field.tags.empty() && field.constraints == Constraints() &&
         field.attributes.members().empty();
}

SourceType SourceType::Parse(std::string_view text) {
  SourceType source;
  source.in_branch = text.ends_with(kInBranch);
  if (source.in_branch) text.remove_suffix(kInBranch.size());
  source.takes_null = text.ends_with(kOrNull);
  if (source.takes_null) text.remove_suffix(kOrNull.size());
  source.words = text;
  return source;
}

std::string SourceType::Text() const {
  return Format("{}{}{}", words, takes_null ? kOrNull : "", in_branch ? kInBranch : "");
}

}  // namespace weir::jsonschema
