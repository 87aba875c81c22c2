#include "compare/jsonschema/pattern_sampler.h"

#include <algorithm>
#include <charconv>
#include <random>

#include "base/code_points.h"
#include "base/limits.h"

namespace weir::jsonschema {
namespace {

// No line break, digit or space beyond ASCII's, on which regular expression libraries differ.
constexpr std::string_view kAlphabet =
    "xabcdefghijklmnopqrstuvwyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    "-_. :/@+!#$%&'()*,;<=>?[]^`{|}~\"\\\t";
constexpr size_t kMostSteps = size_t{1} << 17;

// The length of the character, escape, class or group that `text` starts with.
size_t AtomSize(std::string_view text) {
  size_t size = 0;
  size_t depth = 0;
  bool in_class = false;
  do {
    const char c = text[size];
    size += FirstCodePoint(text.substr(size)).size();
    if (c == '\\' && size < text.size()) {
      const char escape = text[size];
      const bool has_braces =
          std::string_view("pPu").contains(escape) && text.substr(size + 1).starts_with('{');
      size = has_braces ? std::min(text.find('}', size), text.size()) + 1
                        : size + (escape == 'u'   ? 5
                                  : escape == 'x' ? 3
                                                  : 1);
    } else if (c == '[' || c == ']') {
      in_class = c == '[';
    } else if (!in_class && c == '(') {
      ++depth;
    } else if (!in_class && c == ')' && depth > 0) {
      --depth;
    }
  } while ((depth > 0 || in_class) && size < text.size());
  return std::min(size, text.size());
}

// `text` loses the quantifier that it starts with, if any.
Span TakeQuantifier(std::string_view& text) {
  Span span = {1, 1};
  size_t size = 1;
  if (text.starts_with('*') || text.starts_with('+') || text.starts_with('?')) {
    span = {text[0] == '+' ? 1U : 0U, text[0] == '?' ? 1 : SIZE_MAX};
  } else {
    size = text.find_first_not_of("0123456789,", 1) + 1;
    if (!text.starts_with('{') || size < 3 || text[size - 1] != '}') return span;
    const char* const end = &text[size - 1];
    const char* const comma = std::from_chars(&text[1], end, span.least).ptr;
    span.most = comma == end ? span.least : SIZE_MAX;
    if (comma != end) std::from_chars(comma + 1, end, span.most);
  }
  text.remove_prefix(size + (text.substr(size).starts_with('?') ? 1 : 0));
  return span;
}

class Sampler {
 public:
  Sampler(size_t seed, size_t stretch, Validator& validator)
      : is_plain_(seed == 0), random_(seed), stretch_(stretch), validator_(validator) {}

  std::string Run(std::string_view pattern) && {
    AppendChoice(pattern, 0);
    validator_.Spend(steps_ / 16);
    return std::move(out_);
  }

 private:
  size_t Below(size_t count) { return is_plain_ ? 0 : random_() % count; }

  void AppendChoice(std::string_view text, size_t depth) {
    steps_ += text.size() / 16;
    std::vector<std::string_view> alternatives;
    for (size_t start = 0, at = 0; at <= text.size();) {
      if (at < text.size() && text[at] != '|') {
        at += AtomSize(text.substr(at));
      } else {
        alternatives.push_back(text.substr(start, at - start));
        start = ++at;
      }
    }
    for (text = alternatives[Below(alternatives.size())]; !text.empty() && steps_ < kMostSteps;) {
      const std::string_view atom = text.substr(0, AtomSize(text));
      text.remove_prefix(atom.size());
      const Span span = TakeQuantifier(text);
      const size_t room = span.most - std::min(span.least, span.most);
      size_t count = span.least + Below(std::min<size_t>(room, 3) + 1);
      if (room > 0 && room < 300 && Below(4) == 3) count = span.most;
      for (size_t i = 0; i < count && steps_ < kMostSteps; ++i) AppendAtom(atom, depth);
      // What the rest of the pattern adds is not known yet, so the stretch varies.
      const size_t goal =
          room > 1 && stretch_ > 0 ? stretch_ - Below(std::min<size_t>(stretch_, 3)) : 0;
      for (; out_.size() < goal && count < span.most && steps_ < kMostSteps; ++count) {
        AppendAtom(atom, depth);
      }
    }
  }

  void AppendAtom(std::string_view atom, size_t depth) {
    ++steps_;
    if (atom == "^" || atom == "$" || atom == "\\b" || atom == "\\B") return;
    if (atom.starts_with('(')) return AppendGroup(atom.substr(1, atom.size() - 2), depth + 1);
    if (!std::string_view("[\\.").contains(atom[0])) {
      out_ += atom;
      return;
    }
    auto [members, is_new] = members_.try_emplace(atom);
    if (is_new) {
      const std::string whole = Format("^{}$", atom);
      for (const char c : kAlphabet) {
        if (validator_.Matches(whole, {&c, 1})) members->second += c;
      }
    }
    if (!members->second.empty()) out_ += members->second[Below(members->second.size())];
  }

  void AppendGroup(std::string_view inner, size_t depth) {
    if (inner.starts_with("?:")) {
      inner.remove_prefix(2);
    } else if (inner.starts_with("?<") && !inner.starts_with("?<=") && !inner.starts_with("?<!")) {
      inner.remove_prefix(inner.find('>') + 1);
    }
    if (!inner.starts_with('?') && depth < kMaxNesting) AppendChoice(inner, depth);
  }

  const bool is_plain_;
  std::mt19937 random_;
  const size_t stretch_;
  Validator& validator_;
  std::map<std::string_view, std::string> members_;  // of each class, among the alphabet
  size_t steps_ = 0;
  std::string out_;
};

}  // namespace

std::string SamplePattern(std::string_view pattern, size_t seed, size_t stretch,
                          Validator& validator) {
  return Sampler(seed, stretch, validator).Run(pattern);
}

}  // namespace weir::jsonschema
