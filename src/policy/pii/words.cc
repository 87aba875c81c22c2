#include "policy/pii/words.h"

#include <algorithm>

#include "base/text.h"

namespace weir::policy {
namespace {

bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool IsLower(char c) { return c >= 'a' && c <= 'z'; }

bool ListsExactly(std::string_view list, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = list.find(word, at)) != list.npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace

Words SplitWords(std::string_view name) {
  Words words;
  size_t start = 0;
  const auto finish = [&](size_t end, size_t next) {
    if (end > start) words.push_back(ToLower(name.substr(start, end - start)));
    start = next;
  };
  for (size_t i = 0; i < name.size(); ++i) {
    if (!IsUpper(name[i]) && !IsLower(name[i])) {
      finish(i, i + 1);
    } else if (IsUpper(name[i]) && i > start &&
               (IsLower(name[i - 1]) || (i + 1 < name.size() && IsLower(name[i + 1])))) {
      finish(i, i);
    }
  }
  finish(name.size(), name.size());
  return words;
}

Words OpeningPhrase(std::string_view doc) {
  constexpr size_t kLongest = 120;
  constexpr std::string_view kEndings =
      "of for to in on at by from with as that which who when where if is are was used associated "
      "and or";
  doc = doc.substr(0, kLongest);
  Words words = SplitWords(doc.substr(0, doc.find_first_of(".,;:(\n")));
  std::erase(words, "s");  // of a possessive
  for (size_t i = 0; i < words.size(); ++i) {
    const bool is_of_birth = words[i] == "of" && i + 1 < words.size() && words[i + 1] == "birth";
    if (!is_of_birth && ListsExactly(kEndings, words[i])) words.resize(i);
  }
  return words;
}

bool Lists(std::string_view list, std::string_view word) {
  return ListsExactly(list, word) ||
         (word.ends_with('s') && ListsExactly(list, word.substr(0, word.size() - 1))) ||
         (word.ends_with("sses") && ListsExactly(list, word.substr(0, word.size() - 2)));
}

}  // namespace weir::policy
