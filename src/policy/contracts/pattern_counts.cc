// Only groups, alternatives and repeats are parsed here. What a class or an escape matches is asked
// of the engine that checks the rows.
#include "policy/contracts/pattern_counts.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/code_points.h"
#include "base/pattern.h"
#include "guard/ff1_text.h"

namespace weir::policy {
namespace {

constexpr size_t kLongestPattern = 2'000;
constexpr size_t kMostProbes = 1'000'000;

Counts Sum(Counts a, Counts b) {
  return {std::min(a.least + b.least, Counts::kUnbounded),
          std::min(a.most + b.most, Counts::kUnbounded)};
}
Counts Product(Counts a, Counts b) {
  return {std::min(a.least * b.least, Counts::kUnbounded),
          std::min(a.most * b.most, Counts::kUnbounded)};
}
Counts Hull(Counts a, Counts b) { return {std::min(a.least, b.least), std::max(a.most, b.most)}; }

// A part of a pattern. By default it matches the empty string.
struct Part {
  PatternCounts counts{.characters = {0, 0}, .numerals = {0, 0}, .punctuation = {0, 0}};
  bool at_start = false;
  bool at_end = false;
};

Part Combine(const Part& a, const Part& b, Counts (*combine)(Counts, Counts)) {
  const PatternCounts& x = a.counts;
  const PatternCounts& y = b.counts;
  return {{.characters = combine(x.characters, y.characters),
           .numerals = combine(x.numerals, y.numerals),
           .punctuation = combine(x.punctuation, y.punctuation),
           .allows_foreign = x.allows_foreign || y.allows_foreign,
           .allows_beyond_ascii = x.allows_beyond_ascii || y.allows_beyond_ascii}};
}

Part Then(const Part& a, const Part& b) {
  Part both = Combine(a, b, Sum);
  both.counts.is_readable = a.counts.is_readable && b.counts.is_readable;
  both.at_start = a.at_start || b.at_start;
  both.at_end = a.at_end || b.at_end;
  return both;
}

Part Or(const Part& a, const Part& b) {
  Part either = Combine(a, b, Hull);
  if (a.counts.is_readable != b.counts.is_readable) {
    const PatternCounts& readable = a.counts.is_readable ? a.counts : b.counts;
    either.counts.numerals = readable.numerals;
    either.counts.punctuation = readable.punctuation;
  }
  either.counts.is_readable = a.counts.is_readable || b.counts.is_readable;
  either.at_start = a.at_start && b.at_start;
  either.at_end = a.at_end && b.at_end;
  return either;
}

Part Repeat(Part part, Counts times) {
  if (times.most == 0) return {};
  if (times.least == 0) return Or(Part(), Repeat(part, {1, times.most}));
  PatternCounts& counts = part.counts;
  for (Counts* each : {&counts.characters, &counts.numerals, &counts.punctuation}) {
    *each = Product(*each, times);
  }
  return part;
}

class Counter {
 public:
  Counter(std::string_view pattern, std::string_view alphabet)
      : rest_(pattern), alphabet_(alphabet), layout_({.alphabet = std::string(alphabet)}) {}

  std::optional<PatternCounts> Run() {
    Part whole = Alternatives();
    if (gave_up_ || !rest_.empty()) return std::nullopt;
    const bool anchored = whole.at_start && whole.at_end;
    if (!anchored) whole = Then(whole, {PatternCounts{.allows_beyond_ascii = true}});
    whole.counts.is_tight = anchored && !looks_around_;
    return whole.counts;
  }

 private:
  bool Take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  Part GiveUp() {
    gave_up_ = true;
    rest_ = {};
    return {};
  }

  Part Alternatives() {
    Part part = Sequence();
    while (Take("|")) part = Or(part, Sequence());
    return part;
  }

  Part Sequence() {
    Part part;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      const Part atom = Atom();
      part = Then(part, Repeat(atom, Times()));
    }
    return part;
  }

  Counts Times() {
    Counts times;
    if (Take("?")) {
      times.most = 1;
    } else if (Take("+")) {
      times.least = 1;
    } else if (Take("{")) {
      const std::optional<int64_t> least = Whole();
      times = {least.value_or(0), Take(",") ? Whole().value_or(times.most) : least.value_or(0)};
      if (!least || !Take("}")) GiveUp();
    } else if (!Take("*")) {
      return {1, 1};
    }
    Take("?");  // lazy or greedy, the same values match
    return times;
  }

  std::optional<int64_t> Whole() {
    uint16_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  Part Atom() {
    if (Take("^")) return {.at_start = true};
    if (Take("$")) return {.at_end = true};
    if (Take("(")) return Group();
    if (Take("\\b") || Take("\\B")) {
      looks_around_ = true;
      return {};
    }
    const size_t size = CharacterSize();
    if (size == 0 || size > rest_.size()) return GiveUp();
    const std::string_view source = rest_.substr(0, size);
    rest_.remove_prefix(size);
    if (!known_.contains(source)) known_[source] = Probe(source);
    return known_[source];
  }

  Part Group() {
    const bool looks = Take("?=") || Take("?!") || Take("?<=") || Take("?<!");
    if (!looks && Take("?<")) {
      rest_.remove_prefix(rest_.find('>') + 1);
    } else if (!looks) {
      Take("?:");
    }
    const Part inner = Alternatives();
    if (!Take(")")) return GiveUp();
    looks_around_ |= looks;
    return looks ? Part() : inner;
  }

  // Of the source that comes next, if it matches one character; or else 0.
  size_t CharacterSize() const {
    if (std::string_view("*+?{").contains(rest_[0])) return 0;
    if (rest_[0] == '[') {
      size_t end = 1;
      while (end < rest_.size() && rest_[end] != ']') end += rest_[end] == '\\' ? 2 : 1;
      return rest_.substr(0, end).contains("[:") ? 0 : end + 1;
    }
    if (rest_[0] != '\\') return FirstCodePoint(rest_).size();
    if (rest_.size() < 2) return 0;
    const char letter = rest_[1];
    if (std::string_view("pPu").contains(letter) && rest_.substr(2).starts_with('{')) {
      return rest_.find('}') + 1;
    }
    if (letter == 'u' || letter == 'x') return letter == 'u' ? 6 : 4;
    const bool is_sign = std::ispunct(static_cast<unsigned char>(letter)) != 0 || letter == ' ';
    return is_sign || std::string_view("dDsSwWtnrvf").contains(letter) ? 2 : 0;
  }

  Part Probe(std::string_view source) {
    Result<Pattern> pattern = Pattern::Compile(Format("^{}$", source));
    probes_ += alphabet_.size();
    if (!pattern || probes_ > kMostProbes) return GiveUp();
    bool numeral = false;
    for (std::string_view rest = alphabet_; !rest.empty() && !numeral;) {
      numeral = pattern->Search(FirstCodePoint(rest));
      rest.remove_prefix(FirstCodePoint(rest).size());
    }
    bool stays = false;
    bool foreign = false;
    for (char c = ' '; c <= '~'; ++c) {
      if (alphabet_.contains(c) || !pattern->Search({&c, 1})) continue;
      (layout_.Judge({&c, 1}) == Ff1Layout::Fit::kForeignCharacter ? foreign : stays) = true;
    }
    const bool beyond_ascii = !IsAscii(source) || source.contains("\\u") ||
                              source.contains("\\p") || pattern->Search("\u00e9") ||
                              pattern->Search("\u00a0");
    return {{.characters = {1, 1},
             .numerals = {stays ? 0 : 1, numeral ? 1 : 0},
             .punctuation = {numeral ? 0 : 1, stays ? 1 : 0},
             .is_readable = numeral || stays,
             .allows_foreign = foreign,
             .allows_beyond_ascii = beyond_ascii}};
  }

  std::string_view rest_;
  std::string_view alphabet_;
  Ff1Layout layout_;
  std::map<std::string_view, Part> known_;
  size_t probes_ = 0;
  bool looks_around_ = false;
  bool gave_up_ = false;
};

}  // namespace

std::optional<PatternCounts> CountPattern(std::string_view pattern, std::string_view alphabet) {
  if (pattern.size() > kLongestPattern) return std::nullopt;
  return Counter(pattern, alphabet).Run();
}

}  // namespace weir::policy
