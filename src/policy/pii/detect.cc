#include "policy/pii/detect.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/text.h"
#include "policy/pii/kinds.h"
#include "policy/pii/words.h"
#include "schema/parts.h"
#include "schema/spelling.h"

namespace weir::policy {
namespace {

// At the end of a name, these leave it what it was: `phone_number`, `email.value`.
constexpr std::string_view kFillers =
    "number num no nr value text string str raw list info detail data entry item record row dim "
    "code source";
// Anywhere in a name, these make it a fact about the data: `has_email`, `hashed_ssn`.
constexpr std::string_view kDisclaimers =
    "is has have allow enable use show hide require include count max min total hashed masked "
    "encrypted tokenized redacted anonymized";
// Whose addresses and numbers are nobody's: `server_ip`, or the `phone` of a warehouse.
constexpr std::string_view kImpersonal =
    "server host gateway proxy cluster node store warehouse site center supplier company";
constexpr std::string_view kMarks = "pii phi personal personaldata";
constexpr std::string_view kDenials = "no non not none false";

// What the structs, lists and maps around a field say of it.
struct Scope {
  std::string_view path;
  Words name;    // a list's element, and a wrapper's value, go by it
  Words owners;  // the last words of the nearest struct's names
  bool is_marked = false;
};

bool CanStore(const Type& type, Storage storage) {
  if (type.Is<StringType>() || type.Is<BinaryType>() || type.Is<FixedType>()) return true;
  if (const auto* choice = type.As<UnionType>()) {
    return std::ranges::any_of(choice->branches,
                               [&](const TypePtr& branch) { return CanStore(*branch, storage); });
  }
  const bool is_whole = type.Is<IntegerType>() || type.Is<DecimalType>();
  switch (storage) {
    case Storage::kText:
      return type.Is<UuidType>();
    case Storage::kWholeNumber:
      return is_whole;
    case Storage::kDate:
      return is_whole || type.Is<DateType>() || type.Is<TimestampType>();
    case Storage::kRealNumber:
      return is_whole || type.Is<FloatType>() || type.Is<GeometryType>();
    case Storage::kSymbol:
      return type.Is<EnumType>() || type.Is<IntegerType>();
  }
  std::unreachable();
}

bool HasAny(const Words& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return Lists(list, word); });
}

Words WithoutFillers(Words words) {
  while (!words.empty() && Lists(kFillers, words.back())) words.pop_back();
  return words;
}

// Whether `words` end in one of the kind's phrases.
bool EndsInPhrase(std::span<const std::string> words, const PiiKind& kind, const Words& owners) {
  constexpr size_t kLongestPhrase = 4;
  std::string phrase;
  for (size_t taken = 0; taken < kLongestPhrase && !words.empty(); ++taken) {
    phrase.insert(0, words.back());
    words = words.first(words.size() - 1);
    if (Lists(kind.phrases, phrase)) return true;
    if (!Lists(kind.vague_phrases, phrase)) continue;
    // A prefix of a letter or two stands for the table: `c_name`.
    const bool stands_alone = words.empty() || (words.size() == 1 && words[0].size() <= 2);
    if (stands_alone ? HasAny(owners, kind.owners) : Lists(kind.owners, words.back())) return true;
  }
  return false;
}

const PiiKind* KindOfWords(const Words& words, const Words& owners, const Type& type) {
  if (HasAny(words, kDisclaimers) || HasAny(words, kImpersonal)) return nullptr;
  const bool is_impersonal = HasAny(owners, kImpersonal);
  const Words shorter = WithoutFillers(words);
  for (const PiiKind& kind : PiiKinds()) {
    if (!CanStore(type, kind.storage) || (is_impersonal && kind.things_have_it)) continue;
    if (EndsInPhrase(words, kind, owners)) return &kind;
    if (shorter.size() < words.size() && EndsInPhrase(shorter, kind, owners)) return &kind;
  }
  return nullptr;
}

const PiiKind* KindOfType(const Field& field) {
  for (const std::string& name : {field.constraints.format, field.source_type}) {
    const std::string word = ToLower(ShortName(name));
    for (const PiiKind& kind : PiiKinds()) {
      if (Lists(kind.types, word)) return &kind;
    }
  }
  return nullptr;
}

// "PII", "class=personal" or "pii.email", but not "non-pii" or "pii=false".
bool IsMark(std::string_view text) {
  const Words words = SplitWords(text);
  return HasAny(words, kMarks) && !HasAny(words, kDenials);
}

bool IsMarked(const Field& field) {
  if (std::ranges::any_of(field.tags, IsMark)) return true;
  return std::ranges::any_of(field.attributes.members(), [](const Json::Member& attribute) {
    const auto& [key, value] = attribute;
    const Words words = SplitWords(key);
    if (words.empty() || !(IsMark(key) || Lists("tag classification", words.back()))) return false;
    if (!value.is_array()) return !value.text().empty() && IsMark(key + " " + value.text());
    return std::ranges::any_of(value.items(), [](const Json& item) { return IsMark(item.text()); });
  });
}

void AddOwner(Words name, Words& owners) {
  name = WithoutFillers(std::move(name));
  if (!name.empty()) owners.push_back(std::move(name.back()));
}

// The scope that a row opens, which is also what is known of the row itself.
Scope Enter(const FlatField& row, const Scope& outer) {
  Scope scope = {.path = row.path, .is_marked = outer.is_marked};
  if (row.field != nullptr) {
    scope.name = SplitWords(row.field->name);
    scope.is_marked |= IsMarked(*row.field);
  }
  if (WithoutFillers(scope.name).empty()) {
    scope.name.insert(scope.name.begin(), outer.name.begin(), outer.name.end());
  }
  scope.owners = outer.owners;
  if (row.type->Is<StructType>()) {
    scope.owners.clear();
    AddOwner(scope.name, scope.owners);
    AddOwner(SplitWords(ShortName(row.type->name)), scope.owners);
  }
  return scope;
}

std::optional<PiiField> Judge(const Field& field, const Scope& scope) {
  const auto found = [&](std::string_view kind, std::string_view evidence) {
    return PiiField{std::string(scope.path), std::string(kind), std::string(evidence), "", field};
  };
  const Type& type = *field.type;
  if (const PiiKind* kind = KindOfWords(scope.name, scope.owners, type)) {
    return found(kind->name, "its name");
  }
  if (const PiiKind* kind = KindOfType(field)) return found(kind->name, "its type");
  if (const PiiKind* kind = KindOfWords(OpeningPhrase(field.doc), {}, type)) {
    return found(kind->name, "its doc");
  }
  if (scope.is_marked) return found(kTaggedKind, "a tag");
  return std::nullopt;
}

bool Encloses(std::string_view outer, std::string_view path) {
  return outer.empty() || (path.size() > outer.size() && path.starts_with(outer) &&
                           std::string_view(".[{").contains(path[outer.size()]));
}

}  // namespace

std::vector<PiiField> DetectPii(const Schema& schema) {
  std::vector<PiiField> fields;
  for (const FlatPart& part : FlattenParts(schema).parts) {
    std::vector<Scope> scopes(1);
    AddOwner(SplitWords(ShortName(part.name)), scopes[0].owners);
    for (const FlatField& row : part.fields) {
      while (!Encloses(scopes.back().path, row.path)) scopes.pop_back();
      scopes.push_back(Enter(row, scopes.back()));
      if (row.field == nullptr || IsContainer(*row.type)) continue;
      std::optional<PiiField> found = Judge(*row.field, scopes.back());
      if (!found) continue;
      if (!schema.parts.empty()) found->part = part.name;
      fields.push_back(*std::move(found));
    }
  }
  return fields;
}

}  // namespace weir::policy
