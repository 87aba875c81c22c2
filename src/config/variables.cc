#include "config/variables.h"

#include <cstdlib>
#include <functional>

namespace weir {
namespace {

using Lookup = std::function<Result<std::string>(const std::string& name)>;

bool IsName(std::string_view name) {
  constexpr std::string_view kCharacters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         name.find_first_not_of(kCharacters) == name.npos;
}

Result<std::string> Substitute(std::string_view text, const Lookup& lookup) {
  std::string result;
  for (size_t start = 0; (start = text.find("${")) != text.npos;) {
    result += text.substr(0, start);
    const bool escaped = start > 0 && text[start - 1] == '$';
    text.remove_prefix(start + 2);
    if (escaped) {
      result += '{';
      continue;
    }
    const size_t end = text.find('}');
    if (end == text.npos || !IsName(text.substr(0, end))) {
      return Invalid("a variable is written ${{NAME}}, with letters, digits and '_'");
    }
    WEIR_ASSIGN_OR_RETURN(const std::string value, lookup(std::string(text.substr(0, end))));
    result += value;
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

}  // namespace

Result<std::vector<std::string>> VariablesIn(std::string_view text) {
  std::vector<std::string> names;
  WEIR_RETURN_IF_ERROR(
      Substitute(text, [&](const std::string& name) { return names.emplace_back(name); }));
  return names;
}

Result<std::string> ExpandVariables(std::string_view text, std::string_view prefix) {
  return Substitute(text, [prefix](const std::string& name) -> Result<std::string> {
    if (!name.starts_with(prefix)) {
      return Invalid("only variables named {}* may be used here, not {}", prefix, name);
    }
    if (name.starts_with("WEIR_SECRET_KEY_")) {
      return Invalid("the variable {} is a tokenization key, which is never sent anywhere", name);
    }
    const char* found = std::getenv(name.c_str());
    std::string value = found == nullptr ? "" : found;
    value.erase(value.find_last_not_of("\r\n") + 1);
    if (!value.empty()) return value;
    return Fail(ErrorKind::kNotFound, "the variable {} is {}", name,
                found == nullptr ? "not set" : "empty");
  });
}

Result<std::string> TextWithVariables(const Section& section, std::string_view key) {
  WEIR_ASSIGN_OR_RETURN(std::string text, section.Text(key));
  if (const auto names = VariablesIn(text); !names) {
    return InvalidAt(section.tree()[key], "'{}': {}", key, names.error().message);
  }
  return text;
}

Result<std::string> SecretVariable(const Section& section, std::string_view key) {
  WEIR_ASSIGN_OR_RETURN(std::string text, section.Text(key));
  const bool is_reference =
      text.starts_with("${") && text.ends_with('}') && IsName(text.substr(2, text.size() - 3));
  if (text.empty() || is_reference) return text;
  return InvalidAt(section.tree()[key],
                   "'{}' is a secret: put it in an environment variable, and write ${{NAME}} here",
                   key);
}

bool CarriesSecret(std::string_view header) {
  const std::string name = ToLower(header);
  return std::ranges::any_of(std::array{"auth", "cookie", "key", "password", "secret", "token"},
                             [&](const char* word) { return name.contains(word); });
}

}  // namespace weir
