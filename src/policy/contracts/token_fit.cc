#include "policy/contracts/token_fit.h"

#include <algorithm>

#include "base/code_points.h"
#include "base/text.h"
#include "contract/token_length.h"
#include "guard/ff1_text.h"
#include "policy/contracts/pattern_counts.h"
#include "policy/contracts/rules.h"

namespace weir::policy {
namespace {

using enum ContractRule;

// An ordinary value of each string format whose values hold letters.
constexpr std::pair<std::string_view, std::string_view> kSamples[] = {
    {"email", "name@example.com"},
    {"hostname", "example.com"},
    {"uri", "https://example.com/"},
    {"uuid", "01234567-89ab-cdef-0123-456789abcdef"},
    {"ipv6", "2001:db8::1"}};

void Narrow(Counts& counts, Counts by) {
  counts = {std::max(counts.least, by.least), std::min(counts.most, by.most)};
}

// What a property's rules say of each of its values.
class Allowed {
 public:
  explicit Allowed(const Property& property) {
    const Protection& protection = *property.protection;
    const std::string alphabet = protection.alphabet.empty() ? "01" : protection.alphabet;
    for (const Rule& rule : property.rules) {
      if (rule.kind != RuleKind::kRow || !rule.obstacle.empty()) continue;
      if (const auto* range = std::get_if<InRange>(&rule.test)) AddRange(*range);
      if (const auto* valid = std::get_if<IsValid>(&rule.test)) {
        if (valid->values) listed = &*valid->values;
        if (valid->pattern) AddPattern(CountPattern(*valid->pattern, alphabet));
      }
    }
    if (property.type.format == "uuid") {
      Narrow(counts.characters, {36, 36});
      counts.allows_beyond_ascii = false;
    }
  }

  Counts Bytes() const {
    if (listed != nullptr && !listed->empty()) {
      const auto [least, most] = std::ranges::minmax(
          *listed | std::views::transform([](const Json& v) { return std::ssize(v.text()); }));
      return {least, most};
    }
    return counts.characters;
  }

  PatternCounts counts{.allows_beyond_ascii = true};
  const std::vector<Json>* listed = nullptr;
  int patterns = 0;

 private:
  void AddRange(const InRange& range) {
    if (range.measure != InRange::Measure::kLength) return;
    Narrow(counts.characters,
           {range.lower.AsInt().value_or(0), range.upper.AsInt().value_or(Counts::kUnbounded)});
  }

  void AddPattern(const std::optional<PatternCounts>& pattern) {
    // Of two patterns, each may rule out what the other allows.
    counts.is_tight = ++patterns == 1 && pattern && pattern->is_tight;
    if (!pattern) return;
    Narrow(counts.characters, pattern->characters);
    Narrow(counts.numerals, pattern->numerals);
    Narrow(counts.punctuation, pattern->punctuation);
    counts.is_readable &= pattern->is_readable;
    counts.allows_foreign |= pattern->allows_foreign;
    counts.allows_beyond_ascii &= pattern->allows_beyond_ascii;
  }
};

struct Verdict {
  ContractRule rule;
  std::string message;
};

std::optional<Verdict> JudgeLength(Method method, const Allowed& allowed, int64_t width) {
  const Counts bytes = allowed.Bytes();
  const int64_t needed = *TokenLength(method, bytes.bounded() ? bytes.most : bytes.least);
  if (needed > width) {
    const bool is_fixed = method == Method::kHmac || bytes.least == bytes.most;
    return Verdict{kTokenDoesNotFit,
                   Format("The column holds {} characters, but {} makes tokens of {}{}. Widen the "
                          "column, or use ff1, which keeps a value's length.",
                          width, MethodName(method),
                          is_fixed ? "" : (bytes.bounded() ? "up to " : "at least "), needed)};
  }
  const int64_t widest = allowed.listed == nullptr && allowed.counts.allows_beyond_ascii ? 4 : 1;
  if (*TokenLength(method, bytes.most * widest) <= width) return std::nullopt;
  return Verdict{
      kTokenMayNotFit,
      Format("The column holds {} characters, which is the {} token of {} bytes, and the "
             "contract allows longer values{}. Widen the column, or bound the values.",
             width, MethodName(method), width * 3 / 4 - 16,
             bytes.bounded() ? " if they are not ASCII" : "")};
}

std::optional<Verdict> JudgeListed(const Ff1Layout& layout, const std::vector<Json>& values) {
  const size_t refused = std::ranges::count_if(values, [&](const Json& value) {
    return layout.Judge(value.text()) != Ff1Layout::Fit::kFits;
  });
  if (refused == 0) return std::nullopt;
  return Verdict{
      refused == values.size() ? kFf1Domain : kFf1Partial,
      Format("ff1 cannot protect {} of the {} listed values: each needs at least {} "
             "characters of its alphabet, and no others but punctuation. Use siv or hmac.",
             refused, values.size(), layout.shortest())};
}

std::optional<Verdict> JudgeDomain(const Property& property, const Allowed& allowed,
                                   std::optional<int64_t> width) {
  const Protection& protection = *property.protection;
  const Ff1Layout layout(protection);
  if (allowed.listed != nullptr) return JudgeListed(layout, *allowed.listed);

  constexpr std::string_view kOtherAlphabet = "Choose a wider alphabet, or use siv or hmac.";
  const PatternCounts& counts = allowed.counts;
  if (!counts.is_readable) {
    return Verdict{kFf1Domain, Format("Every value that the pattern allows has a character outside "
                                      "ff1's alphabet, so none can be written. {}",
                                      kOtherAlphabet)};
  }
  const int64_t longest = std::min(counts.characters.most, width.value_or(Counts::kUnbounded));
  Counts numerals = counts.numerals;
  Narrow(numerals, {counts.characters.least - counts.punctuation.most,
                    std::max<int64_t>(0, longest - counts.punctuation.least)});
  const size_t kept = protection.keep_first + protection.keep_last;
  const auto too_few = [&](std::string_view what) {
    return Format(
        "ff1 needs {} characters of its alphabet{} for a million possible tokens, but {}. "
        "{} siv or hmac.",
        layout.shortest(), kept > 0 ? Format(", with the {} kept,", kept) : "", what,
        kept > 0 ? "Keep fewer, or use" : "Use");
  };
  if (std::cmp_less(numerals.most, layout.shortest())) {
    return Verdict{kFf1Domain, too_few(Format("a value has at most {}, so none can be written",
                                              numerals.most))};
  }
  const bool states_least =
      counts.is_tight || (allowed.patterns == 0 && counts.characters.least > 0);
  const int64_t least = counts.is_tight ? numerals.least : counts.characters.least;
  if (states_least && std::cmp_less(least, layout.shortest())) {
    return Verdict{kFf1Partial,
                   too_few(Format("the contract allows values with {}, which will fail", least))};
  }
  const auto is_foreign_sample = [&](const auto& sample) {
    return allowed.patterns == 0 && sample.first == property.type.format &&
           layout.Judge(sample.second) == Ff1Layout::Fit::kForeignCharacter;
  };
  if ((counts.is_tight && counts.allows_foreign) ||
      std::ranges::any_of(kSamples, is_foreign_sample)) {
    return Verdict{kFf1Partial, Format("The contract allows characters outside ff1's alphabet, and "
                                       "a value that has one will fail. {}",
                                       kOtherAlphabet)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<int64_t> DeclaredWidth(const Property& property) {
  const std::string type = ToLower(property.type.physical);
  const size_t open = type.find('(');
  const std::string_view name = std::string_view(type).substr(0, open);
  if (open == type.npos || !(name.contains("char") || name.contains("string"))) return std::nullopt;
  const std::string_view rest = Trim(std::string_view(type).substr(open + 1));
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  if (digits.empty() || digits.size() > 9) return std::nullopt;
  return std::stoll(std::string(digits));
}

std::optional<Objection> JudgeTokens(const Place& place, std::optional<int64_t> width) {
  const Property& property = *place.property;
  const Method method = property.protection->method;
  std::optional<Verdict> verdict;
  if (method == Method::kFf1) {
    verdict = JudgeDomain(property, Allowed(property), width);
  } else if (width && TokenLength(method, 0)) {
    verdict = JudgeLength(method, Allowed(property), *width);
  }
  if (!verdict) return std::nullopt;
  return Raise(verdict->rule, property.line, place.path, std::move(verdict->message));
}

}  // namespace weir::policy
