#include "data/number_text.h"

#include <algorithm>

#include "base/text.h"
#include "contract/number.h"

namespace weir::data {
namespace {

// The length of the separator of thousands that `text` starts with, or 0.
size_t SeparatorAt(std::string_view text, char mark) {
  for (const std::string_view separator :
       {mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

// Removes the sign, and says whether it was negative. Accountants write (5) and 5- for -5.
bool TakeSign(std::string_view& text) {
  for (const std::string_view sign : {"-", "\u2212", "+"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign != "+";
  }
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (!bracketed && !text.ends_with('-')) return false;
  text.remove_prefix(bracketed ? 1 : 0);
  text.remove_suffix(1);
  return true;
}

// False if the digits are not grouped in threes, or in India's twos before a three.
bool Respell(std::string_view text, char mark, std::string& plain) {
  plain.assign(TakeSign(text) ? 1 : 0, '-');
  if (text.starts_with('-') || text.starts_with('+')) return false;
  for (bool first = true;; first = false) {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
    text.remove_prefix(digits.size());
    plain += digits;
    const size_t separator = text.empty() || text[0] == mark ? 0 : SeparatorAt(text, mark);
    if (separator == 0) {
      if (!first && digits.size() != 3) return false;
      break;
    }
    if (digits.size() > 3 || digits.size() < (first ? 1 : 2)) return false;
    if (first && digits[0] == '0') return false;
    text.remove_prefix(separator);
  }
  if (text.starts_with(mark)) {
    plain += '.';
    text.remove_prefix(1);
  }
  plain += text;
  return true;
}

bool IsNumber(std::string_view text, char mark) {
  std::string plain;
  return Respell(text, mark, plain) && Number::Parse(plain);
}

}  // namespace

char EvidentMark(std::string_view text) {
  const bool point = IsNumber(text, '.');
  if (point == IsNumber(text, ',')) return 0;
  return point ? '.' : ',';
}

Reading ToPlainNumber(std::string_view text, const NumberStyle& style, std::string& plain) {
  if (!style.grouped) {
    plain = text;
    return Reading::kFits;
  }
  char mark = style.mark;
  if (mark == 0 && (text.contains(',') || text.contains('.'))) {
    mark = EvidentMark(text);
    const bool trusted = style.trusts_point && !text.contains(',');
    if (mark == 0 && !trusted && IsNumber(text, '.')) return Reading::kAmbiguous;
  }
  return Respell(text, mark == 0 ? '.' : mark, plain) ? Reading::kFits : Reading::kUnfit;
}

}  // namespace weir::data
