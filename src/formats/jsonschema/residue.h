// Keywords that the model has no place for, as attributes that the writer can restore. They are
// spelt as in draft 2020-12, and a reference among them is the DefinitionUri of a named type.
#pragma once

#include <functional>
#include <string>

#include "formats/jsonschema/conjunction.h"

namespace weir::jsonschema {

class Residue {
 public:
  // `name_of` gives the key in Schema::named_types of a reference's target.
  Residue(const References& references, Budget& budget,
          std::function<std::string(const Json&)> name_of)
      : references_(references), budget_(budget), name_of_(std::move(name_of)) {}

  Json Whole(const Json& schema);
  // Takes what `all` still has that validates values of `kinds`, or with `only`, those alone.
  Json TakeRules(Conjunction& all, Kinds kinds, bool only = false);
  Json TakeAnnotations(Conjunction& all);

 private:
  Json Keywords(const Json& schema, const std::function<bool(const Json::Member&)>& wanted);
  std::vector<Json::Member> Respelt(const Json& schema, const Json::Member& keyword);

  const References& references_;
  Budget& budget_;
  std::function<std::string(const Json&)> name_of_;
};

}  // namespace weir::jsonschema
