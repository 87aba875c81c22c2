#include "contract/protection.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "contract/fields.h"

namespace weir {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kAlphanumeric =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr size_t kLargestRadix = 65'536;
constexpr size_t kLongestKeyName = 100;

constexpr std::array<std::string_view, 6> kOptions = {"method", "key",       "alphabet",
                                                      "tweak",  "keepFirst", "keepLast"};

bool Takes(Method method, std::string_view option) {
  if (option == "key") return method != Method::kMask;
  if (option.starts_with("keep")) return method == Method::kFf1 || method == Method::kMask;
  return option == "method" || method == Method::kFf1;
}

// A number would not do: YAML reads 007 as 7, which gives other tokens.
Result<std::string> ExactText(const Json& mapping, std::string_view key) {
  const Json& value = mapping[key];
  if (!value.is_null() && !value.is_string()) {
    return InvalidAt(value, "{} must be text, not {}; put it in quotes", key, value.KindName());
  }
  if (!IsUtf8(value.text())) return InvalidAt(value, "{} is not UTF-8", key);
  return value.text();
}

Result<std::string> ReadAlphabet(const Json& mapping) {
  const Json& value = mapping["alphabet"];
  WEIR_ASSIGN_OR_RETURN(std::string text, ExactText(mapping, "alphabet"));
  if (value.is_null() || text == "digits") return std::string(kDigits);
  if (text == "alphanumeric") return std::string(kAlphanumeric);
  std::set<std::string_view> seen;
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    while (end < text.size() && (text[end] & 0xc0) == 0x80) ++end;
    const std::string_view character = std::string_view(text).substr(start, end - start);
    if (!seen.insert(character).second) {
      constexpr std::array<std::string_view, 2> kNames = {"digits", "alphanumeric"};
      return InvalidAt(value, "the alphabet holds '{}' twice{}", character,
                       DidYouMean(text, kNames));
    }
  }
  if (seen.size() < 2 || seen.size() > kLargestRadix) {
    return InvalidAt(value, "an alphabet needs from 2 to {} characters", kLargestRadix);
  }
  return text;
}

Result<std::string> ReadKeyName(const Json& mapping, Method method) {
  WEIR_ASSIGN_OR_RETURN(std::string name, fields::RequiredText(mapping, "key", MethodName(method)));
  if (const Status checked = CheckKeyName(name); !checked) {
    return InvalidAt(mapping["key"], "{}", checked.error().message);
  }
  if (EqualsIgnoringCase(name, kQuarantineKey)) {
    return InvalidAt(mapping["key"], "the key '{}' seals quarantined rows and serves no method",
                     kQuarantineKey);
  }
  return name;
}

Result<size_t> ReadKept(const Json& mapping, std::string_view key) {
  return mapping[key].is_null() ? 0 : fields::Count(mapping[key], key);
}

}  // namespace

Result<Protection> ReadProtection(const Json& value) {
  WEIR_RETURN_IF_ERROR(fields::AllowOnly(value, "protect", {kOptions}));
  WEIR_RETURN_IF_ERROR(fields::RequiredText(value, "method", "protect"));
  WEIR_ASSIGN_OR_RETURN(const size_t index,
                        fields::Choice(value["method"], "method", kMethodNames));
  Protection protection{.method = static_cast<Method>(index)};
  for (const auto& [option, given] : value.members()) {
    if (!Takes(protection.method, option)) {
      return InvalidAt(given, "{} takes no {}", kMethodNames[index], option);
    }
  }
  if (Takes(protection.method, "key")) {
    WEIR_ASSIGN_OR_RETURN(protection.key, ReadKeyName(value, protection.method));
  }
  if (Takes(protection.method, "alphabet")) {
    WEIR_ASSIGN_OR_RETURN(protection.alphabet, ReadAlphabet(value));
  }
  WEIR_ASSIGN_OR_RETURN(protection.tweak, ExactText(value, "tweak"));
  WEIR_ASSIGN_OR_RETURN(protection.keep_first, ReadKept(value, "keepFirst"));
  WEIR_ASSIGN_OR_RETURN(protection.keep_last, ReadKept(value, "keepLast"));
  return protection;
}

std::string_view MethodName(Method method) { return kMethodNames[std::to_underlying(method)]; }

bool IsReversible(Method method) { return method == Method::kFf1 || method == Method::kSiv; }

Json TokenOptions(const Protection& protection) {
  Json options = Json::Object({{"method", MethodName(protection.method)}});
  if (Takes(protection.method, "alphabet")) {
    std::string_view alphabet = protection.alphabet;
    if (alphabet == kDigits) alphabet = "digits";
    if (alphabet == kAlphanumeric) alphabet = "alphanumeric";
    options.Add("alphabet", alphabet);
    options.Add("tweak", protection.tweak);
  }
  if (Takes(protection.method, "keepFirst")) {
    options.Add("keepFirst", protection.keep_first);
    options.Add("keepLast", protection.keep_last);
  }
  return options;
}

// These errors do not quote the name, in case a key was given in its place.
Status CheckKeyName(std::string_view name) {
  if (name.size() >= 32 && name.find_first_not_of("0123456789abcdefABCDEF") == name.npos) {
    return Invalid("give the key's name, such as 'pii', and not the key itself");
  }
  const auto allowed = [](char c) { return kAlphanumeric.contains(c) || c == '_' || c == '-'; };
  if (name.empty() || name.size() > kLongestKeyName || !std::ranges::all_of(name, allowed)) {
    return Invalid("a key's name is up to {} ASCII letters, digits, '_' and '-'", kLongestKeyName);
  }
  return {};
}

std::string KeyVariable(std::string_view name) {
  std::string variable = "WEIR_SECRET_KEY_" + ToUpper(name);
  std::ranges::replace(variable, '-', '_');
  return variable;
}

}  // namespace weir
