#include "formats/name_style.h"

// PCRE2 knows Unicode's letters and their cases, whatever the locale.
#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

#include <algorithm>
#include <memory>

#include "base/text.h"

namespace weir {
namespace {

PCRE2_SPTR Units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

class Pattern {
 public:
  explicit Pattern(std::string_view source) : code_(nullptr, pcre2_code_free) {
    int error = 0;
    size_t offset = 0;
    code_.reset(pcre2_compile(Units(source), source.size(),
                              PCRE2_UTF | PCRE2_UCP | PCRE2_DOTALL | PCRE2_EXTENDED, &error,
                              &offset, nullptr));
  }

  // Every match. Text that is not UTF-8 stays as it is.
  std::string Replace(const std::string& text, std::string_view replacement) const {
    // A character gains at most a separator and one byte.
    std::string result(3 * text.size() + 2, '\0');
    size_t size = result.size();
    const int matches = pcre2_substitute(code_.get(), Units(text), text.size(), 0,
                                         PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED,
                                         nullptr, nullptr, Units(replacement), replacement.size(),
                                         reinterpret_cast<PCRE2_UCHAR*>(result.data()), &size);
    return matches < 0 ? text : result.substr(0, size);
  }

 private:
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code_;
};

struct Patterns {
  Pattern whole{R"(\A.+)"};
  Pattern between_words{R"([\s_-]+
      | (?<=[\p{Ll}\p{Lo}\p{N}] | \p{Ll}\p{M}) (?=\p{Lu})
      | (?<=\p{Lu}) (?=\p{Lu}\p{Ll}) (?!.s(?!\p{Ll})))"};
  Pattern later_word{"_(.)"};
  Pattern first_letter{R"(\A.)"};
};

}  // namespace

std::vector<std::string> NameStyleNames() {
  return {"snake_case", "camelCase", "PascalCase", "lower", "upper"};
}

std::optional<NameStyle> ParseNameStyle(std::string_view name) {
  const std::vector<std::string> names = NameStyleNames();
  for (size_t i = 0; i < names.size(); ++i) {
    if (EqualsIgnoringCase(names[i], name)) return static_cast<NameStyle>(i);
  }
  return std::nullopt;
}

std::string InStyle(const std::string& name, NameStyle style) {
  static const Patterns kPatterns;
  if (style == NameStyle::kLower) return kPatterns.whole.Replace(name, R"(\L$0)");
  if (style == NameStyle::kUpper) return kPatterns.whole.Replace(name, R"(\U$0)");
  const std::string_view trimmed = Trim(name);
  const size_t first = trimmed.find_first_not_of('_');
  if (first == std::string_view::npos) return name;
  const size_t end = trimmed.find_last_not_of('_') + 1;
  std::string words(trimmed.substr(first, end - first));
  words = InStyle(kPatterns.between_words.Replace(words, "_"), NameStyle::kLower);
  if (style != NameStyle::kSnakeCase) words = kPatterns.later_word.Replace(words, R"(\u$1)");
  if (style == NameStyle::kPascalCase) words = kPatterns.first_letter.Replace(words, R"(\u$0)");
  return Format("{}{}{}", trimmed.substr(0, first), words, trimmed.substr(end));
}

}  // namespace weir
