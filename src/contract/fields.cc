#include "contract/fields.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/text.h"

namespace weir::fields {

std::optional<std::string_view> OursLike(std::string_view name) {
  std::string letters = ToLower(name);
  std::erase_if(letters, [](char c) { return std::string_view(" _-.:").contains(c); });
  for (const std::string_view prefix : {"xweir", "weir"}) {
    if (letters.starts_with(prefix)) letters.erase(0, prefix.size());
  }
  constexpr std::array kWordsInTheirOwnRight = {"project", "projects", "product", "prospect",
                                                "oncall"};
  if (std::ranges::contains(kWordsInTheirOwnRight, letters)) return std::nullopt;
  if (letters == "onfailure") return "onFail";
  if (letters.starts_with("maxfail") && (letters.contains("percent") || letters.ends_with("pct"))) {
    return "maxFailedPercent";
  }
  return Closest(letters, kOurs);
}

Status AllowOnly(const Json& mapping, std::string_view what, std::initializer_list<Words> keys) {
  if (!mapping.is_object()) {
    return InvalidAt(mapping, "{} must be a mapping, not {}", what, mapping.KindName());
  }
  std::vector<std::string_view> known;
  for (const Words group : keys) known.insert(known.end(), group.begin(), group.end());
  for (const auto& [key, value] : mapping.members()) {
    if (std::ranges::contains(known, key)) continue;
    std::string hint = DidYouMean(key, known);
    if (const auto ours = OursLike(key); ours == key) {
      hint = "; it goes under customProperties";
    } else if (ours && hint.empty()) {
      hint = Format("; did you mean '{}', under customProperties?", *ours);
    }
    return InvalidAt(value, "unknown key '{}' in {}{}", key, what, hint);
  }
  return {};
}

Result<std::string> Text(const Json& mapping, std::string_view key) {
  const Json& value = mapping[key];
  if (value.is_array() || value.is_object()) {
    return InvalidAt(value, "{} must be text, not {}", key, value.KindName());
  }
  return value.text();
}

Result<std::string> RequiredText(const Json& mapping, std::string_view key, std::string_view what) {
  WEIR_ASSIGN_OR_RETURN(std::string text, Text(mapping, key));
  if (text.empty()) return InvalidAt(mapping, "{} needs '{}'", what, key);
  return text;
}

Result<std::optional<bool>> Flag(const Json& mapping, std::string_view key) {
  const Json& value = mapping[key];
  if (!value.is_null() && !value.is_bool()) {
    return InvalidAt(value, "{} must be true or false, not {}", key, value.KindName());
  }
  return value.AsBool();
}

Result<std::span<const Json>> List(const Json& mapping, std::string_view key) {
  const Json& value = mapping[key];
  if (!value.is_null() && !value.is_array()) {
    return InvalidAt(value, "{} must be a list, not {}", key, value.KindName());
  }
  return value.items();
}

Result<int> Count(const Json& value, std::string_view name) {
  const std::optional<Number> number = Number::Parse(value.text());
  const Units units = number ? number->Scaled(0) : Units{.exact = false};
  if (!units.exact || units.floor < 0 || units.floor > std::numeric_limits<int>::max()) {
    return InvalidAt(value, "{} must be a whole number from 0 to {}", name,
                     std::numeric_limits<int>::max());
  }
  return static_cast<int>(units.floor);
}

Result<Number> Decimal(const Json& value, std::string_view name) {
  std::optional<Number> number = Number::Parse(value.text());
  if (!number) return InvalidAt(value, "{} must be a number", name);
  return *std::move(number);
}

Result<size_t> Choice(const Json& value, std::string_view name, Words words) {
  const auto found = std::ranges::find(words, value.text());
  if (found != words.end()) return found - words.begin();
  const std::vector<std::string> all(words.begin(), words.end());
  return InvalidAt(value, "{} must be one of {}, not {}{}", name, Join(all, ", "),
                   value.is_string() ? "'" + value.text() + "'" : std::string(value.KindName()),
                   DidYouMean(value.text(), words));
}

}  // namespace weir::fields
