// Where the reader is in a schema. A path is spelt only when a message needs it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir::avro {

// Each lives on the stack, beneath its parent.
struct Scope {
  enum class Step { kNone, kMember, kElement, kValue };

  const Scope* parent = nullptr;
  Step step = Step::kNone;
  std::string_view member;
  std::string_view space;  // the enclosing namespace
  size_t depth = 0;

  Scope Inner(Step inner, std::string_view name = "") const {
    return {this, inner, name, space, depth + 1};
  }
  Scope InSpace(std::string_view inner) const { return {this, Step::kNone, "", inner, depth}; }

  std::string Path() const;

  // As the function of that name in formats/common/reading.h.
  Result<const Json*> Require(const Json& object, std::string_view key,
                              std::optional<Json::Kind> kind = std::nullopt) const;
};

// A set that does not hash while it is small.
class NameSet {
 public:
  explicit NameSet(size_t capacity) : is_small_(capacity <= 48) {
    if (is_small_) few_.reserve(capacity);
  }

  // Whether `name`, which must outlive the set, is new.
  bool Add(std::string_view name);

 private:
  bool is_small_;
  std::vector<std::string_view> few_;
  std::unordered_set<std::string_view> many_;
};

}  // namespace weir::avro
