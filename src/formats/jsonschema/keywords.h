// The vocabulary of JSON Schema, drafts 4 to 2020-12, and the keywords that Weir adds to it.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::jsonschema {

// A set of kinds of JSON value.
using Kinds = unsigned;
inline constexpr Kinds kNulls = 1;
inline constexpr Kinds kBooleans = 2;
inline constexpr Kinds kIntegers = 4;
inline constexpr Kinds kFractions = 8;
inline constexpr Kinds kStrings = 16;
inline constexpr Kinds kArrays = 32;
inline constexpr Kinds kObjects = 64;
inline constexpr Kinds kNumbers = kIntegers | kFractions;
inline constexpr Kinds kAnything = 127;

// What the value of `type`, a name or a list of names, allows.
Kinds KindsNamed(const Json& type);
Kinds KindOfValue(const Json& value);
// What a type's values are in JSON.
Kinds KindsOfType(const Type& type);

enum class Role {
  kAddress,     // names a schema or holds definitions, and says nothing of values
  kLink,        // $ref and allOf, which bring in other schemas
  kShape,       // has a say in the type
  kRule,        // only narrows the values of a type
  kAnnotation,  // validates nothing; so is every unknown keyword
};

enum class Holds {
  kAny,
  kBool,
  kNumber,
  kPositive,
  kBound,  // a number, or draft 4's boolean
  kCount,
  kString,
  kList,
  kTypes,
  kNames,  // or draft 3's boolean
  kSchema,
  kSchemaList,
  kSchemaOrList,
  kSchemaMap,
  kDependencies,
};

struct Keyword {
  Role role = Role::kAnnotation;
  Holds holds = Holds::kAny;
  Kinds about = kAnything;  // other values pass it
};

const Keyword& KeywordOf(std::string_view name);
bool Validates(std::string_view name);
// Whether `value` is of the form that the keyword takes.
bool Fits(const Keyword& keyword, const Json& value);
// In YAML, `properties:` with nothing after it is null. Such a keyword counts as absent.
bool IsBlank(std::string_view name, const Json& value);

// Fails unless `schema` is a boolean, or an object whose validating keywords are well formed.
Status CheckKeywords(const Json& schema);

// Visits the schemas directly within the value of the keyword `name`.
void ForEachSubschema(std::string_view name, const Json& value,
                      const std::function<void(const Json&)>& visit);
// `value`, with each of those replaced.
Json MapSubschemas(std::string_view name, const Json& value,
                   const std::function<Json(const Json&)>& replace);

// Makes the object `schema` demand the keywords of `more` as well. Those that would clash with its
// own go under `allOf`. Annotations in `more` win.
void Conjoin(Json& schema, const Json& more);

// Whether the keyword has a say about values of every kind, null too; whether `schema` has one
// such.
bool IsAboutAnyValue(const Json::Member& keyword);
bool CanRefuseNull(const Json& schema);
// {"not": {"type": "null"}}
const Json& NotNull();

// A number, or a decimal's text, closely enough to compare bounds.
long double Magnitude(const Json& number);
// A whole number, also if it is spelt 5.0 or 1e3.
std::optional<int64_t> WholeNumber(const Json& number);

// The member of Reading::source that holds the documents that it refers to.
inline constexpr std::string_view kDocumentsKey = "x-weir-documents";

}  // namespace weir::jsonschema
