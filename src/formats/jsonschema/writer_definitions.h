// Which types the writer puts under $defs, and by what names. Each is written once and from a
// queue, so neither sharing nor a long chain of types costs more than its size.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/common/writing.h"
#include "schema/schema.h"

namespace weir::jsonschema {

class Definitions {
 public:
  struct Item {
    std::string name;
    const Type* type = nullptr;
    std::string path;   // of its first use
    std::string alias;  // if the type is defined under another name, the reference to that
    std::string lost;   // the rule of a loss within it
    std::vector<Item*> users;
    std::vector<std::string> later_paths;
  };

  // `is_own`: whether it was read from JSON Schema or OpenAPI.
  Definitions(const Schema& schema, bool is_own);

  // The one copy of a type that may go by its name.
  const Type& Canonical(const Type& type) const;
  // Whether it is named, or is shared and too large to repeat.
  bool Wants(const Type& type) const;
  // References to `type` are then "#".
  void SetRoot(const Type& type) { root_ = &type; }

  // The reference to a type that is used at `path`, which is queued if it is new.
  std::string ByType(const Type& type, const std::string& path);
  // The same for a key of Schema::named_types.
  std::string ByName(const std::string& name, const std::string& path);
  // The next to write; null if there is none.
  const Item* Next();

  // Something was lost within the one being written.
  void NoteLoss(std::string_view rule);
  // Reports a type's loss at each further place where it is used.
  void RepeatLosses(Losses& losses);

 private:
  void CountUses(const Type& start);

  const Schema& schema_;
  const Type* root_ = nullptr;
  UniqueNames names_;
  std::unordered_map<const Type*, size_t> uses_;
  std::unordered_map<const Type*, std::string_view> keys_;  // in Schema::named_types
  std::unordered_map<const Type*, Item*> by_type_;
  std::unordered_map<std::string, Item*> aliases_;
  std::deque<Item> items_;
  size_t written_ = 0;
};

}  // namespace weir::jsonschema
