// The keywords that describe a field rather than its type: constraints, ids, aliases and tags. A
// constraint that no standard keyword can say of the type has "x-" before its name.
#pragma once

#include <string>

#include "formats/jsonschema/conjunction.h"
#include "schema/schema.h"

namespace weir::jsonschema {

// Takes them from `all`, narrowing the constraints that `field` has. Its type is, or will be,
// `type`. The default is left in JSON's spelling.
void TakeFieldKeywords(Conjunction& all, const Type& type, Field& field);
// But for the doc, the default and the attributes. `spelling` is what the type is written as.
Json WriteFieldKeywords(const Field& field, const Json& spelling);

// The field's type with all else that the field says, but for its nullability, as its doc and its
// attributes: for a union's branch or a named type, which have no field. The default is in JSON's
// spelling.
Type Fold(const Field& field);
// Whether the field says nothing that Fold would add.
bool IsBare(const Field& field);

// Attributes that are no keywords. The writer acts on them.
inline constexpr std::string_view kTakesNull = "nullable";            // of a named type
inline constexpr std::string_view kExclusive = "exclusive-branches";  // a union that was oneOf
inline constexpr std::string_view kAlwaysPresent = "always-present";  // despite null and a default

// What the model's nullability does not tell of a field, kept in Field::source_type. Other formats
// have one way to have no value, so to them it is no loss.
struct SourceType {
  std::string words;        // "string", "string(date)", or "$ref " and a key of Schema::named_types
  bool takes_null = false;  // an optional property need not
  bool in_branch = false;   // the struct's anyOf, oneOf or if describes it, not its `properties`

  static SourceType Parse(std::string_view text);
  std::string Text() const;
};
inline constexpr std::string_view kReferenceWord = "$ref ";

}  // namespace weir::jsonschema
