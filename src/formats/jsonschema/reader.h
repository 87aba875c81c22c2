// Private to reader.cc, which reads definitions and references, and reader_shapes.cc.
//
// Each schema is read once. A struct is first only a RefType, and its members are read afterwards
// from a queue, so that the depth of recursion does not depend on how structs refer to each other.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/jsonschema/jsonschema.h"
#include "formats/jsonschema/nulls.h"
#include "formats/jsonschema/residue.h"
#include "formats/jsonschema/unions.h"

namespace weir::jsonschema {

class Reader {
 public:
  explicit Reader(const References& references);

  Result<Reading> Read(const Definition& root, const std::vector<Definition>& definitions) &&;

 private:
  struct Site {
    std::string path;
    std::string hint;   // what to call a struct that needs a name and has none
    std::string label;  // a title that only repeats this says nothing
    size_t depth = 0;
    bool has_field = true;  // a root or a branch keeps its doc with its type

    Site Inner(std::string inner_path) const {
      return {std::move(inner_path), hint, "", depth + 1};
    }
  };
  // A new type. A struct's fields are yet to be read from `properties`.
  struct Draft {
    Type type;
    std::vector<Property> properties;
  };
  struct Deferred {
    std::string key;
    Draft draft;
    std::string path;
  };
  struct Memo {
    std::optional<Field> field;  // absent while it is being read
    size_t height = 0;
  };
  struct Entry {
    std::string name;
    const Json* schema;
    Field field;
  };

  std::vector<std::string> NameDefinitions(const std::vector<Definition>& definitions);
  const std::string* NameOf(const Json& schema);
  const std::string& Define(const Json& schema, std::string_view wanted);
  Status ReadQueued();
  Status ReadMembers(Deferred& deferred);
  Result<Field> ReadMember(const Property& property, const Site& site);
  Status Link(Schema& schema);
  void Finish(Field& field);

  Result<Field> ReadField(const Schemas& schemas, const Site& site);
  Result<Field> ReadAnew(const Schemas& schemas, const Site& outer);
  Result<Field> ReadLoop(const Schemas& schemas, const Site& site);
  Result<std::optional<Field>> ReadReference(Conjunction all, const Site& site);
  // Takes the keywords that say which kinds of value `all` allows.
  Kinds TakeKinds(Conjunction& all);
  // Adds to `field` what `all` still has. Without a draft, the field has its type.
  void Describe(Conjunction& all, const Site& site, Field& field, Type* draft);
  TypePtr Seal(Draft draft, const std::string* name, const Site& site);

  // In reader_shapes.cc. Those that take `field` return no draft where they give it a shared type.
  Result<std::optional<Draft>> ReadShape(Conjunction& all, const Site& site, Field& field);
  Result<std::optional<Uniter::United>> ReadChoice(Conjunction& all, Kinds kinds, const Site& site);
  Kinds KindsOfBranches(const Conjunction& all) const;
  Result<Draft> ReadKinds(Conjunction& all, Kinds kinds, const Site& site);
  Result<Draft> ReadKind(Conjunction& all, Kinds kind, const Site& site);
  Result<Draft> ReadList(Conjunction& all, const Site& site);
  Result<Draft> ReadObject(Conjunction& all, const Site& site);
  Result<Field> ReadKey(Conjunction& all, const Site& site);
  Status AddBranchProperties(const Conjunction& all, std::vector<Property>& properties);
  Result<Field> ReadEither(const std::vector<Schemas>& alternatives, const Site& site);

  const References& references_;
  Budget budget_;
  Residue residue_;
  Uniter uniter_;
  NullJudge nulls_;
  UniqueNames type_names_;
  std::unordered_map<const Json*, std::string> names_;
  std::deque<Entry> entries_;  // of Schema::named_types
  std::deque<Deferred> structs_;
  std::map<Schemas, Memo> memos_;
  std::unordered_set<TypePtr> cuts_;  // what ReadLoop made
  const Json* root_ = nullptr;
  size_t deepest_ = 0;
  size_t fields_ = 0;
  std::vector<Finding> warnings_;
};

}  // namespace weir::jsonschema
