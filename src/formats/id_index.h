#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// Which of many documents defines a JSON Schema `$id` or an Avro full name.
class IdIndex {
 public:
  enum class Ids { kAll, kAvroNames };

  void Add(const std::string& document, const Json& tree, Ids ids = Ids::kAll);

  // Null if none defines it. A document that is the definition comes before one that only contains
  // it. Fails if two of equal standing disagree, since either choice would be a guess.
  Result<const std::string*> Find(std::string_view id) const;

 private:
  struct Definition {
    std::string document;
    bool is_nested = false;
    size_t digest = 0;
    std::string rival;
  };

  void AddAvro(const std::string& document, const Json& type, std::string space, bool is_nested);
  void Define(std::string_view id, Definition definition);

  std::map<std::string, Definition, std::less<>> definitions_;
};

}  // namespace weir
