// All the schemas that one value must satisfy: those given, and what their allOf and $ref bring in.
// The reader takes from it the keywords that the model holds; what is left becomes attributes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "formats/jsonschema/budget.h"
#include "formats/jsonschema/keywords.h"
#include "formats/jsonschema/references.h"

namespace weir::jsonschema {

// Schemas that all apply. A later one refines those before it.
using Schemas = std::vector<const Json*>;

struct Property {
  std::string_view name;
  Schemas schemas;
  bool required = false;
  std::vector<Schemas> alternatives;  // instead of `schemas`, if only branches describe it
};

class Conjunction {
 public:
  struct Use {
    const Json* value;
    const Json* schema;  // that has the keyword
    size_t rank;         // of that schema: the lowest has precedence
    bool inherited;      // through a reference
  };

  // Without `follow`, references only add to targets().
  static Result<Conjunction> Of(const Schemas& schemas, bool follow, const References& references,
                                Budget& budget);

  // In order of precedence.
  const Schemas& schemas() const { return schemas_; }
  const Schemas& targets() const { return targets_; }
  // Validating keywords that an old draft ignores, since they stand beside $ref.
  const std::vector<std::string>& hidden() const { return hidden_; }

  // The uses of `keyword` that are not taken, in order of precedence.
  std::vector<Use> Uses(std::string_view keyword) const;
  // The first one's value, or a JSON null.
  const Json& Peek(std::string_view keyword) const;
  // Takes all, and returns their values in reverse: as Schemas has them.
  Schemas TakeAll(std::string_view keyword);
  // Takes all, if the first is of `kind`, and returns that.
  const Json* TakeFirst(std::string_view keyword, Json::Kind kind);
  void Take(const Json& value) { taken_.insert(&value); }
  bool IsTaken(const Json& value) const { return taken_.contains(&value); }
  // A struct does not get the title or the examples of one that it extends.
  void DropInheritedAnnotations();

  // Takes `type` and `nullable`, and returns what they allow.
  Kinds TakeKinds();
  // Whether OpenAPI's `nullable` adds null, whatever other schemas say.
  bool adds_null() const { return adds_null_; }
  // Takes `enum` and `const`, and returns the values of `kinds` that they all allow.
  std::optional<std::vector<const Json*>> TakeValues(Kinds kinds);
  // Takes `properties`, and of `required` what they hold. Those of a base come first.
  std::vector<Property> TakeProperties();
  // anyOf and oneOf, in order of precedence.
  std::vector<Use> Choices() const;

  // Whether a keyword other than `type` has a say in the type.
  bool HasShape() const;
  // The kinds whose content is described: objects by `properties`, arrays by `items`.
  Kinds Described() const;

 private:
  struct Walk;

  void Index(const Json& schema, bool inherited, bool hides_siblings);
  void DropSettledChoices(const Walk& walk);

  Schemas schemas_;
  Schemas bases_first_;
  Schemas targets_;
  std::vector<std::string> hidden_;
  std::map<std::string_view, std::vector<Use>> uses_;
  std::unordered_set<const Json*> taken_;
  bool adds_null_ = false;
  bool has_false_ = false;
};

// By OpenAPI 3.0's `nullable`, or Swagger's `x-nullable`.
bool SaysNullable(const Json& schema);

}  // namespace weir::jsonschema
