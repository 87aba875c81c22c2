#include "formats/bigquery/names.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace weir::bigquery {
namespace {

constexpr size_t kMaxLength = 300;
constexpr size_t kSuffixRoom = 7;  // for the number that tells clashing names apart

constexpr std::string_view kReservedPrefixes[] = {
    "_TABLE_",        "_FILE_",       "_PARTITION",        "_ROW_TIMESTAMP",         "__ROOT__",
    "_COLIDENTIFIER", "_CHANGE_TYPE", "_CHANGE_TIMESTAMP", "_CHANGE_SEQUENCE_NUMBER"};

// BigQuery takes any Unicode letter. These are Latin, Greek, Cyrillic, Hebrew, Arabic, kana, Han
// and Hangul. UTF-8 sorts as its code points do.
constexpr std::pair<std::string_view, std::string_view> kAllowed[] = {
    {"0", "9"},           {"A", "Z"},           {"_", "_"},           {"a", "z"},
    {"\u00c0", "\u00d6"}, {"\u00d8", "\u00f6"}, {"\u00f8", "\u024f"}, {"\u0391", "\u03a1"},
    {"\u03a3", "\u03ce"}, {"\u0400", "\u0481"}, {"\u05d0", "\u05ea"}, {"\u0620", "\u064a"},
    {"\u1e00", "\u1eff"}, {"\u3041", "\u3096"}, {"\u30a1", "\u30fa"}, {"\u30fc", "\u30fe"},
    {"\u4e00", "\u9fa5"}, {"\uac00", "\ud7a3"}};

size_t NextCharacter(std::string_view text, size_t at) {
  do {
    ++at;
  } while (at < text.size() && (text[at] & 0xc0) == 0x80);
  return at;
}

bool IsAllowed(std::string_view character) {
  return std::ranges::any_of(kAllowed, [&](const auto& range) {
    return character >= range.first && character <= range.second;
  });
}

}  // namespace

std::string LegalName(const std::string& name) {
  std::string legal;
  for (size_t at = 0; at < name.size();) {
    const size_t start = std::exchange(at, NextCharacter(name, at));
    const std::string_view character = std::string_view(name).substr(start, at - start);
    legal += IsAllowed(character) ? character : "_";
  }
  if (legal.empty() || (legal[0] >= '0' && legal[0] <= '9')) legal.insert(0, "_");
  const std::string upper = ToUpper(legal);
  if (std::ranges::any_of(kReservedPrefixes,
                          [&](auto start) { return upper.starts_with(start); })) {
    legal.insert(0, "f");
  }
  if (legal == name && FirstCharacters(legal, kMaxLength) == legal) return legal;
  return FirstCharacters(legal, kMaxLength - kSuffixRoom);
}

std::string FirstCharacters(const std::string& text, size_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end = NextCharacter(text, end);
  return text.substr(0, end);
}

}  // namespace weir::bigquery
