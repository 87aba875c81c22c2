// A mapping in weir.yaml. Errors start with the line.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// It points into the tree. A key without a value counts as absent.
class Section {
 public:
  // Fails on any other key than `keys`, with a suggestion: ignoring it could switch a rule off.
  static Result<Section> Of(const Json& tree, std::initializer_list<std::string_view> keys);
  static Result<Section> WithKeys(const Json& tree, std::span<const std::string_view> keys);
  // For a mapping whose keys are the user's to choose, or are checked elsewhere.
  static Section Open(const Json& tree) { return Section(tree); }

  const Json& tree() const { return *tree_; }
  bool Has(std::string_view key) const { return !(*tree_)[key].is_null(); }

  // Empty if absent. A number is taken as it was written.
  Result<std::string> Text(std::string_view key) const;
  Result<std::string> RequiredText(std::string_view key) const;
  // A list of texts, or one alone.
  Result<std::vector<std::string>> Texts(std::string_view key) const;
  Result<std::optional<int64_t>> Count(std::string_view key, int64_t least = 0) const;
  // A count from 1 to `most`. If it is absent, `setting` stays as it is.
  Status UpTo(std::string_view key, int most, int& setting) const;
  Result<std::optional<bool>> Flag(std::string_view key) const;
  // The index of the value among `choices`, in any letter case.
  Result<std::optional<size_t>> Choice(std::string_view key,
                                       std::span<const std::string_view> choices) const;
  Result<std::span<const Json>> List(std::string_view key) const;

 private:
  explicit Section(const Json& tree) : tree_(&tree) {}

  const Json* tree_;
};

}  // namespace weir
