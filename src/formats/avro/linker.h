#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/avro/avro.h"
#include "formats/common/input.h"

namespace weir::avro {

// A schema, a protocol or an IDL file. A schema is a `schema` member, as in ParseIdl's result.
Result<Json> ParseUnit(Input& input);
bool IsIdl(Input& input);
bool IsProtocol(const Json& tree);
// The namespace that a unit's types are in, unless they say otherwise.
std::string NamespaceOfUnit(const Json& unit);

// Makes one schema of definitions that stand in any order and in many files, by putting each where
// its name is first used. What is wrong with them it leaves for Read to find.
class Linker {
 public:
  explicit Linker(Importer& importer) : importer_(importer) {}

  // Learns the definitions of the file that is being read, and of all that it imports.
  Status AddMain(const Json& unit, const std::string& file);

  // `type`, as it is written in the namespace `space`, in a form that needs nothing else.
  Result<Json> Link(const Json& type, std::string_view space);

  // Fails if `type` uses a name that nothing defines.
  Status CheckNames(const Json& type, std::string_view space);

  // Full names: the main file's top-level types, then those of its imports.
  const std::vector<std::string>& declared() const { return declared_; }
  const Origins& origins() const { return origins_; }

 private:
  Status AddUnit(const Json& unit, const std::string& file, size_t depth);
  Status AddFile(const ImportedFile& file, size_t depth);
  Status Collect(const Json& type, std::string_view space, const std::string& file);
  Result<std::optional<std::string>> Resolve(const std::string& name, std::string_view space);

  Result<Json> Expand(const Json& type, std::string_view space, size_t depth);
  Result<Json> ExpandNamed(const std::string& name, const Json& use, size_t depth);
  Result<Json> ExpandMember(const Json& holder, std::string_view key, std::string_view space,
                            size_t depth);

  Importer& importer_;
  std::string main_;
  std::deque<Json> units_;
  std::unordered_set<std::string> files_;
  std::unordered_map<std::string, const Json*> definitions_;
  std::vector<std::string> declared_;
  Origins origins_;
  std::unordered_set<std::string> placed_;
  bool gave_up_ = false;  // on other files, since one name is in none of them
};

}  // namespace weir::avro
