#include "data/validate/pii_values.h"

#include <algorithm>
#include <array>

#include "base/pattern.h"
#include "base/text.h"

namespace weir::data {
namespace {

bool PassesLuhn(std::string_view text) {
  int sum = 0;
  int digits = 0;
  for (size_t i = text.size(); i-- > 0;) {
    if (!IsDigit(text[i])) continue;
    const int value = (text[i] - '0') * (digits++ % 2 + 1);
    sum += value / 10 + value % 10;
  }
  return sum % 10 == 0;
}

// ISO 13616: with its first four characters moved to the end, it leaves 1 when divided by 97.
bool PassesMod97(std::string_view text) {
  int rest = 0;
  for (const std::string_view piece : {text.substr(4), text.substr(0, 4)}) {
    for (const char c : piece) {
      if (c != ' ') rest = (IsDigit(c) ? rest * 10 + (c - '0') : rest * 100 + (c - 'A' + 10)) % 97;
    }
  }
  return rest == 1;
}

bool HasDigitsOfPhone(std::string_view text) {
  const auto digits = std::ranges::count_if(text, IsDigit);
  return digits >= 9 && digits <= 15;
}

struct Row {
  std::string_view name;
  int least_percent;
  std::string_view pattern;
  bool (*confirm)(std::string_view) = nullptr;
};

constexpr auto kRows = std::to_array<Row>({
    // Also within other text, but not as the user of a URL, nor an image such as logo@2x.png.
    {"email", 1,
     R"((?:^|[\s<(\["',;=]|mailto:)[\w.%+-]{1,64}@(?!\dx\.)(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})"
     R"((?![\w-]|\.\w|:\S))"},
    {"iban", 5, R"(^[A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}$)", PassesMod97},
    {"card", 30, R"(^[2-6](?:[ -]?\d){12,18}$)", PassesLuhn},
    {"ssn", 5, R"(^(?!000|666|9)\d{3}([- ])(?!00)\d\d\1(?!0000)\d{4}$)"},
    {"device_id", 5, R"(^[0-9A-Fa-f]{2}([:-])[0-9A-Fa-f]{2}(?:\1[0-9A-Fa-f]{2}){4}$)"},
    // Bare digits could be any number: it takes a country's code, or a phone's punctuation.
    {"phone", 20,
     R"(^(?!\+\d+\.\d+$)(?:\+[1-9][\d ().-]+\d|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4})"
     R"(|\(?0[1-9]\d{0,3}\)?(?:[ /-]\d{2,8}){1,4})$)",
     HasDigitsOfPhone},
});

Result<TextTest> CompileIpAddress() {
  WEIR_ASSIGN_OR_RETURN(TextTest v4, CompileStringFormat("ipv4"));
  WEIR_ASSIGN_OR_RETURN(TextTest v6, CompileStringFormat("ipv6"));
  return [four = std::move(v4), six = std::move(v6)](std::string_view text) mutable {
    // Versions such as 1.2.0.4 have the form, but hardly ever as many digits.
    constexpr size_t kShortest = 10;
    return text.size() >= kShortest && (text.contains(':') ? six(text) : four(text));
  };
}

}  // namespace

Result<std::vector<ValueKind>> MakeValueKinds() {
  std::vector<ValueKind> kinds;
  for (const Row& row : kRows) {
    WEIR_ASSIGN_OR_RETURN(Pattern compiled, Pattern::Compile(row.pattern));
    kinds.push_back(
        {row.name, row.least_percent,
         [pattern = std::move(compiled), confirm = row.confirm](std::string_view text) mutable {
           return pattern.Search(text) && (confirm == nullptr || confirm(text));
         }});
  }
  WEIR_ASSIGN_OR_RETURN(TextTest is_address, CompileIpAddress());
  kinds.push_back({"ip_address", 30, std::move(is_address)});
  return kinds;
}

}  // namespace weir::data
