#include "formats/jsonschema/reader.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "formats/common/link_types.h"
#include "formats/jsonschema/field_keywords.h"
#include "formats/jsonschema/scalars.h"
#include "formats/jsonschema/uri.h"
#include "schema/spelling.h"

namespace weir::jsonschema {
namespace {

// Hints and paths lengthen along a chain of structs, and start afresh beyond this.
constexpr size_t kLongestTrail = 200;

// Whether they differ only as "First Name" and "first_name" do.
bool Restates(std::string_view title, std::string_view label) {
  const auto letters = [](std::string_view text) {
    std::string kept = ToLower(text);
    std::erase_if(kept, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    return kept;
  };
  return letters(title) == letters(label);
}

bool IsAlias(const Json& schema) {
  return schema.members().size() == 1 && schema["$ref"].is_string();
}

std::string TypeWords(const Conjunction& all) {
  const Json& type = all.Peek("type");
  std::vector<std::string> names;
  if (type.is_string()) names.push_back(type.text());
  for (const Json& name : type.items()) {
    if (name.is_string() && name.text() != "null") names.push_back(name.text());
  }
  if (names.empty()) {
    for (const char* keyword : {"enum", "const", "anyOf", "oneOf", "properties", "items"}) {
      if (!all.Uses(keyword).empty()) return keyword;
    }
    return "any";
  }
  const std::string& format = all.Peek("format").text();
  return Join(names, " or ") + (format.empty() ? "" : Format("({})", format));
}

// A definition has no field to say what the uses of it say.
TypePtr NamedType(const std::string& name, const Field& field) {
  const bool is_variant = field.type->Is<VariantType>();
  const bool is_open =
      is_variant && !CanRefuseNull(field.type->attributes) && !CanRefuseNull(field.attributes);
  const bool adds_null = field.nullable && !is_open && !field.type->Is<NullType>();
  const bool drops_null = !field.nullable && is_variant;
  if (IsBare(field) && !adds_null && !drops_null) return field.type;
  Type type = Fold(field);
  if (!type.name.empty()) type.name = name;
  if (adds_null) type.attributes.Set(kTakesNull, true);
  if (drops_null) Conjoin(type.attributes, NotNull());
  return MakeType(std::move(type));
}

}  // namespace

Reader::Reader(const References& references)
    : references_(references),
      budget_(references.size()),
      residue_(references, budget_, [this](const Json& target) { return *NameOf(target); }),
      uniter_(budget_),
      nulls_(references),
      warnings_(references.warnings()) {}

Result<Reading> Reader::Read(const Definition& root,
                             const std::vector<Definition>& definitions) && {
  Schema schema = {.name = root.name, .format = "jsonschema"};
  root_ = root.schema;
  std::vector<std::string> parts = NameDefinitions(definitions);
  if (root_ != nullptr) {
    const bool needs_name = !root.name.empty() || references_.NameOf(*root_) != nullptr;
    if (needs_name && references_.Target(*root_) == nullptr) {
      Define(*root_, root.name.empty() ? "Root" : root.name);
    }
    WEIR_ASSIGN_OR_RETURN(schema.root,
                          ReadField({root_}, {.label = root.name, .has_field = false}));
  }
  WEIR_RETURN_IF_ERROR(ReadQueued());
  WEIR_RETURN_IF_ERROR(Link(schema));
  if (root_ == nullptr) {
    schema.name = parts.front();
    schema.root = {.type = schema.named_types.at(schema.name)};
    if (parts.size() > 1) schema.parts = std::move(parts);
  }
  return Reading{std::move(schema), references_.Bundle(), std::move(warnings_)};
}

// Returns the parts' names.
std::vector<std::string> Reader::NameDefinitions(const std::vector<Definition>& definitions) {
  std::vector<std::string> parts;
  for (const Definition& definition : definitions) {
    if (names_.contains(definition.schema)) continue;
    const std::string& name = Define(*definition.schema, definition.name);
    if (definition.is_part) parts.push_back(name);
  }
  // `Pet: {$ref: pet.yaml}` gives that file's schema its name.
  for (const Entry& entry : entries_) {
    const Json* schema = entry.schema;
    while (IsAlias(*schema)) {
      schema = references_.Target(*schema);
      if (schema == root_ || !names_.emplace(schema, entry.name).second) break;
    }
  }
  return parts;
}

// Null unless `schema` is a definition, or something refers to it.
const std::string* Reader::NameOf(const Json& schema) {
  if (const auto known = names_.find(&schema); known != names_.end()) return &known->second;
  const std::string* wanted = references_.NameOf(schema);
  return wanted == nullptr ? nullptr : &Define(schema, *wanted);
}

const std::string& Reader::Define(const Json& schema, std::string_view wanted) {
  const auto [named, is_new] = names_.try_emplace(&schema);
  if (is_new) {
    named->second = type_names_.Claim(std::string(wanted.empty() ? "Root" : wanted));
    entries_.push_back({named->second, &schema});
  }
  return named->second;
}

// Structs come first, so that a type's warnings have the path of its first use.
Status Reader::ReadQueued() {
  for (size_t read_structs = 0, read_entries = 0;;) {
    if (read_structs < structs_.size()) {
      WEIR_RETURN_IF_ERROR(ReadMembers(structs_[read_structs++]));
    } else if (read_entries < entries_.size()) {
      Entry& entry = entries_[read_entries++];
      WEIR_ASSIGN_OR_RETURN(entry.field, ReadField({entry.schema}, {.path = entry.name}));
    } else {
      return budget_.Check();
    }
  }
}

Status Reader::ReadMembers(Deferred& deferred) {
  fields_ += deferred.draft.properties.size();
  if (fields_ > kMaxFields) {
    return Fail(ErrorKind::kLimit, "more fields than the limit of {}", kMaxFields);
  }
  std::vector<Field>& fields = std::get<StructType>(deferred.draft.type.shape).fields;
  const std::string path = deferred.path.size() < kLongestTrail ? deferred.path : "...";
  const std::string prefix = deferred.key.size() < kLongestTrail ? deferred.key + "_" : "";
  for (const Property& property : deferred.draft.properties) {
    std::string hint(property.name);
    std::ranges::replace(hint, '.', '_');
    const Site site = {FieldPath(path, property.name), prefix + hint, std::string(property.name)};
    WEIR_ASSIGN_OR_RETURN(fields.emplace_back(), ReadMember(property, site));
  }
  return {};
}

Result<Field> Reader::ReadMember(const Property& property, const Site& site) {
  const bool in_branch = !property.alternatives.empty();
  WEIR_ASSIGN_OR_RETURN(Field field, in_branch ? ReadEither(property.alternatives, site)
                                               : ReadField(property.schemas, site));
  field.name = property.name;
  // A property that others refer to is a definition, and still has its own description.
  if (const Json& doc = in_branch ? Json() : (*property.schemas.back())["description"];
      doc.is_string())
    field.doc = doc.text();
  if (field.source_type.empty()) field.source_type = "anyOf";
  const bool takes_null = field.nullable && field.source_type != "null";
  field.source_type = SourceType{field.source_type, takes_null, in_branch}.Text();
  if (!property.required) {
    field.nullable = true;
    if (!field.default_value) field.default_value = Json();
  } else if (field.nullable && field.default_value) {
    field.attributes.Set(kAlwaysPresent, true);
  }
  return field;
}

Status Reader::Link(Schema& schema) {
  for (Deferred& deferred : structs_) {
    if (uniter_.NeedsName(deferred.key)) deferred.draft.type.name = deferred.key;
    schema.named_types.emplace(deferred.key, MakeType(std::move(deferred.draft.type)));
  }
  std::vector<TypePtr*> uses;
  uses.reserve(entries_.size() + 1);
  for (Entry& entry : entries_) uses.push_back(&entry.field.type);
  if (root_ != nullptr) uses.push_back(&schema.root.type);
  WEIR_RETURN_IF_ERROR(LinkTypes(schema, uses, [this](Field& field) { Finish(field); }));
  const auto open = [&schema](TypePtr& type) {
    if (const auto* ref = type->As<RefType>()) type = schema.named_types.at(ref->name);
  };
  for (Entry& entry : entries_) open(entry.field.type);
  for (const Entry& entry : entries_) {
    const bool is_root = entry.schema == root_ && entry.field.type->name == entry.name;
    schema.named_types[entry.name] =
        is_root ? entry.field.type : NamedType(entry.name, entry.field);
  }
  if (root_ == nullptr) return {};
  open(schema.root.type);
  Finish(schema.root);
  if (schema.name.empty() && !names_.contains(root_)) schema.name = schema.root.type->name;
  return {};
}

void Reader::Finish(Field& field) {
  if (field.type->Is<NullType>()) field.nullable = true;
  if (!field.default_value) return;
  const Json given = *field.default_value;
  field.default_value = ReadValue(field, given);
  if (field.default_value) return;
  warnings_.push_back({"invalid_default", field.name,
                       Format("{}the default {} is not held as {}; kept as an attribute",
                              Place(given, ""), ToJson(given), TypeName(*field.type))});
  field.attributes.Set("default", given);
  const bool is_optional = field.nullable && field.attributes.Find(kAlwaysPresent) == nullptr;
  if (is_optional && !field.name.empty()) field.default_value = Json();
}

Result<Field> Reader::ReadField(const Schemas& schemas, const Site& site) {
  static const Json kNowhere;
  const Json& where = schemas.empty() ? kNowhere : *schemas.back();
  const auto [entry, is_new] = memos_.try_emplace(schemas);
  Memo& memo = entry->second;
  if (!is_new && !memo.field) return ReadLoop(schemas, site);
  // A reference and a choice each take a step without being a level.
  if (const Status within = ReadLimits::CheckDepth((site.depth + memo.height) / 2, where);
      !within) {
    return references_.Locate(where, within.error());
  }
  if (is_new) {
    const size_t deepest_outside = std::exchange(deepest_, site.depth);
    WEIR_ASSIGN_OR_RETURN(memo.field, ReadAnew(schemas, site));
    memo.height = std::exchange(deepest_, deepest_outside) - site.depth;
  }
  deepest_ = std::max(deepest_, site.depth + memo.height);
  Field field = *memo.field;
  // Only within the cycle does it have to be a variant.
  if (cuts_.contains(field.type)) memos_.erase(entry);
  return field;
}

Result<Field> Reader::ReadAnew(const Schemas& schemas, const Site& outer) {
  const std::string* name = schemas.size() == 1 ? NameOf(*schemas.front()) : nullptr;
  const bool is_root = schemas == Schemas{root_};
  Site site = outer;
  if (name != nullptr)
    site = {outer.path, *name, is_root ? outer.label : *name, outer.depth, false};
  if (site.hint.empty()) site.hint = "Root";

  WEIR_ASSIGN_OR_RETURN(Conjunction all, Conjunction::Of(schemas, false, references_, budget_));
  if (!all.hidden().empty()) {
    warnings_.push_back(
        {"ignored_beside_ref", site.path,
         "this draft ignores what stands beside $ref: " + Join(all.hidden(), ", ")});
  }
  // A definition that adds to another is a type of its own.
  const bool may_share = name == nullptr || is_root || IsAlias(*schemas.front());
  if (all.targets().size() == 1 && may_share && !all.HasShape()) {
    WEIR_ASSIGN_OR_RETURN(std::optional<Field> shared, ReadReference(all, site));
    if (shared) return *std::move(shared);
  }
  if (!all.targets().empty()) {
    WEIR_ASSIGN_OR_RETURN(all, Conjunction::Of(schemas, true, references_, budget_));
  }
  Field field = {.source_type = TypeWords(all)};
  WEIR_ASSIGN_OR_RETURN(std::optional<Draft> draft, ReadShape(all, site, field));
  if (draft && draft->type.Is<StructType>()) all.DropInheritedAnnotations();
  Describe(all, site, field, draft ? &draft->type : nullptr);
  if (draft) field.type = Seal(*std::move(draft), name, site);
  return field;
}

// The model recurs only through a struct. Any other cycle is cut where it closes.
Result<Field> Reader::ReadLoop(const Schemas& schemas, const Site& site) {
  const Json* next = schemas.front();
  for (size_t steps = 0; next != nullptr && steps <= 2 * kMaxNesting; ++steps) {
    next = references_.Target(*next);
    if (next != schemas.front()) continue;
    return references_.Locate(
        *next, InvalidField(*next, site.path, "the reference leads back to itself").error());
  }
  warnings_.push_back({"recursion", site.path,
                       "it contains itself with no object of fixed properties between; read as a "
                       "variant from here"});
  Type type = {.shape = VariantType{}};
  for (const Json* schema : schemas) {
    Conjoin(type.attributes, Json::Object({{"$ref", DefinitionUri(Define(*schema, site.hint))}}));
  }
  return Field{.type = *cuts_.insert(MakeType(std::move(type))).first,
               .nullable = nulls_.Allows(*schemas.back()),
               .source_type = "any"};
}

// Nothing if `type` beside the reference narrows its target.
Result<std::optional<Field>> Reader::ReadReference(Conjunction all, const Site& site) {
  const Json& target = *all.targets().front();
  WEIR_ASSIGN_OR_RETURN(Field field, ReadField({&target}, site.Inner(site.path)));
  const Kinds kinds = TakeKinds(all);
  if ((KindsOfType(*field.type) & ~kinds) != 0) return std::nullopt;
  field.nullable = (field.nullable && (kinds & kNulls) != 0) || all.adds_null();
  field.source_type = std::string(kReferenceWord) + *NameOf(target);
  Describe(all, site, field, nullptr);
  return field;
}

Kinds Reader::TakeKinds(Conjunction& all) {
  for (const Conjunction::Use& use : all.Uses("not")) {
    if (*use.value == NotNull()["not"]) all.Take(*use.value);
  }
  const auto allows_null = [this](const Json* schema) { return nulls_.Allows(*schema); };
  return all.TakeKinds() & (std::ranges::all_of(all.schemas(), allows_null) ? kAnything : ~kNulls);
}

void Reader::Describe(Conjunction& all, const Site& site, Field& field, Type* draft) {
  const Type& type = draft != nullptr ? *draft : *field.type;
  const bool on_type = draft != nullptr && !site.has_field;
  TakeFieldKeywords(all, type, field);
  if (const Json* doc = all.TakeFirst("description", Json::Kind::kString)) {
    (on_type ? draft->doc : field.doc) = doc->text();
  }
  if (Restates(all.Peek("title").text(), site.label)) all.TakeFirst("title", Json::Kind::kString);
  if (const Json* aliases = draft ? all.TakeFirst("x-type-aliases", Json::Kind::kArray) : nullptr) {
    for (const Json& alias : aliases->items()) draft->aliases.push_back(alias.text());
  }
  Conjoin(draft != nullptr ? draft->attributes : field.attributes,
          residue_.TakeRules(all, KindsOfType(type)));
  Conjoin(on_type ? draft->attributes : field.attributes, residue_.TakeAnnotations(all));
}

TypePtr Reader::Seal(Draft draft, const std::string* name, const Site& site) {
  const bool is_struct = draft.type.Is<StructType>();
  if (name != nullptr && (is_struct || draft.type.Is<EnumType>())) draft.type.name = *name;
  if (!is_struct) return MakeType(std::move(draft.type));
  const std::string key = name != nullptr ? *name : type_names_.Claim(site.hint);
  structs_.push_back({key, std::move(draft), site.path});
  return MakeType(RefType{key});
}

Result<Reading> Read(const References& references, const Definition& root,
                     const std::vector<Definition>& definitions) {
  return Reader(references).Read(root, definitions);
}

}  // namespace weir::jsonschema
