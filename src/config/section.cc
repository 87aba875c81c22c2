#include "config/section.h"

#include <algorithm>

#include "base/text.h"

namespace weir {
namespace {

Result<std::string> TextOf(const Json& value, std::string_view key) {
  if (value.is_string() || value.is_number() || value.is_null()) return value.text();
  return InvalidAt(value, "'{}' must be text, not {}", key, value.KindName());
}

std::string Hint(std::string_view word, std::span<const std::string_view> known) {
  std::string hint = DidYouMean(word, known);
  if (!hint.empty()) return hint;
  return "; expected one of " + Join(std::vector<std::string>(known.begin(), known.end()), ", ");
}

}  // namespace

Result<Section> Section::Of(const Json& tree, std::initializer_list<std::string_view> keys) {
  return WithKeys(tree, keys);
}

Result<Section> Section::WithKeys(const Json& tree, std::span<const std::string_view> keys) {
  if (!tree.is_object() && !tree.is_null()) {
    return InvalidAt(tree, "expected keys such as '{}', found {}", *keys.begin(), tree.KindName());
  }
  for (const auto& [key, value] : tree.members()) {
    if (!std::ranges::contains(keys, key)) {
      return InvalidAt(value, "unknown key '{}'{}", key, Hint(key, keys));
    }
  }
  return Section(tree);
}

Result<std::string> Section::Text(std::string_view key) const { return TextOf(tree()[key], key); }

Result<std::string> Section::RequiredText(std::string_view key) const {
  WEIR_ASSIGN_OR_RETURN(std::string text, Text(key));
  if (Trim(text).empty()) return InvalidAt(tree(), "'{}' is missing", key);
  return text;
}

Result<std::vector<std::string>> Section::Texts(std::string_view key) const {
  const Json& value = tree()[key];
  std::vector<std::string> texts;
  if (!Has(key)) return texts;
  for (const Json& item : value.is_array() ? std::span(value.items()) : std::span(&value, 1)) {
    WEIR_ASSIGN_OR_RETURN(texts.emplace_back(), TextOf(item, key));
    if (texts.back().empty()) return InvalidAt(item, "'{}' has an empty item", key);
  }
  return texts;
}

Result<std::optional<int64_t>> Section::Count(std::string_view key, int64_t least) const {
  const Json& value = tree()[key];
  const std::optional<int64_t> count = Json::Number(value.text()).AsInt();
  if (!Has(key) || count >= least) return count;
  return InvalidAt(value, "'{}' must be a whole number, at least {}", key, least);
}

Status Section::UpTo(std::string_view key, int most, int& setting) const {
  WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> count, Count(key, 1));
  if (count > most) return InvalidAt(tree()[key], "'{}' is at most {}", key, most);
  setting = static_cast<int>(count.value_or(setting));
  return {};
}

Result<std::optional<bool>> Section::Flag(std::string_view key) const {
  const Json& value = tree()[key];
  if (!Has(key) || value.is_bool()) return value.AsBool();
  return InvalidAt(value, "'{}' must be true or false", key);
}

Result<std::optional<size_t>> Section::Choice(std::string_view key,
                                              std::span<const std::string_view> choices) const {
  if (!Has(key)) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(const std::string word, Text(key));
  for (size_t i = 0; i < choices.size(); ++i) {
    if (EqualsIgnoringCase(choices[i], word)) return i;
  }
  return InvalidAt(tree()[key], "unknown {} '{}'{}", key, word, Hint(word, choices));
}

Result<std::span<const Json>> Section::List(std::string_view key) const {
  const Json& value = tree()[key];
  if (!Has(key) || value.is_array()) return value.items();
  return InvalidAt(value, "'{}' must be a list, each item after a '-'", key);
}

}  // namespace weir
