#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/code_points.h"

namespace weir {
namespace {

// Some milliseconds of backtracking.
constexpr uint32_t kMatchLimit = 1'000'000;
// For a pattern that is not anchored.
constexpr uint32_t kQuickMatchLimit = 1000;
constexpr size_t kLongestQuickText = 4096;
constexpr int64_t kMeteredSteps = 10'000'000;
constexpr int64_t kMeteredStepsPerByte = 100;
constexpr size_t kFirstStack = size_t{32} << 10;
constexpr size_t kLargestStack = size_t{8} << 20;

// The members of ECMA-262's \s and \S, which PCRE2 takes to be ASCII's.
constexpr std::string_view kSpaces =
    R"(\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff)";
constexpr std::string_view kNotSpaces =
    R"(\x00-\x08\x0e-\x1f\x21-\x9f\u00a1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e)"
    R"(\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\u{10ffff})";

bool IsClassEscape(std::string_view text) {
  return text.size() >= 2 && text[0] == '\\' && std::string_view("dDsSwW").contains(text[1]);
}

// Respells what PCRE2 has no option to read as ECMA-262 does.
std::string Translate(std::string_view source) {
  const bool sets_dot_all = source.contains("(?s");
  std::string out;
  bool in_class = false;
  for (std::string_view previous; !source.empty();) {
    const std::string_view token = source.substr(0, source[0] == '\\' ? 2 : 1);
    source.remove_prefix(token.size());
    if (token == "\\s" || token == "\\S") {
      const std::string_view members = token == "\\s" ? kSpaces : kNotSpaces;
      out += in_class ? std::string(members) : Format("[{}]", members);
    } else if (token == "\\v") {
      out += "\\x0b";
    } else if (token == "." && !in_class && !sets_dot_all) {
      out += R"([^\n\r\u2028\u2029])";
    } else if (token == "-" && in_class && (IsClassEscape(previous) || IsClassEscape(source))) {
      out += "\\-";  // as in [\w-.], which is no range
    } else {
      out += token;
      in_class = token == "[" || (in_class && token != "]");
    }
    previous = token;
  }
  return out;
}

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

struct PatternCode {
  Owned<pcre2_code> code{nullptr, pcre2_code_free};
  // Without the JIT, as where executable memory is forbidden, the interpreter runs.
  decltype(&pcre2_match) run = pcre2_match;
};

Result<PatternCode> CompileCode(const std::string& translated, uint32_t more_options) {
  constexpr uint32_t kOptions = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                                PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C;
  const Owned<pcre2_compile_context> context(pcre2_compile_context_create(nullptr),
                                             pcre2_compile_context_free);
  if (!context) return Fail(ErrorKind::kIo, "no memory for a pattern");
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALT_BSUX);
  int error = 0;
  size_t offset = 0;
  PatternCode compiled;
  compiled.code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated.c_str()),
                                    translated.size(), kOptions | more_options, &error, &offset,
                                    context.get()));
  if (!compiled.code) {
    std::array<char, 256> message{};
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
    return Invalid("the pattern is not valid: {}", std::string_view(message.data()));
  }
  if (pcre2_jit_compile(compiled.code.get(), PCRE2_JIT_COMPLETE) == 0) {
    compiled.run = pcre2_jit_match;
  }
  return compiled;
}

// Charges a search for each item of the pattern that it tries, and each byte that it passes.
struct SearchMeter {
  int64_t steps_left = 0;
  size_t position = 0;

  static int Charge(pcre2_callout_block* block, void* data) {
    auto& meter = *static_cast<SearchMeter*>(data);
    const size_t before = std::exchange(meter.position, block->current_position);
    meter.steps_left -= 1 + static_cast<int64_t>(std::max(before, meter.position) - before);
    return meter.steps_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
  }
};

}  // namespace

// PCRE2's own limit starts afresh at each place in the text where a match could begin. So a search
// of an unanchored pattern that is not soon over runs again, under a meter for the whole of it.
struct Pattern::Compiled {
  std::string translated;
  PatternCode plain;
  bool is_anchored = false;
  std::optional<Result<PatternCode>> metered;  // compiled at first need
  SearchMeter meter;
  Owned<pcre2_match_data> match{pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
  Owned<pcre2_match_context> limits{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  Owned<pcre2_jit_stack> stack{nullptr, pcre2_jit_stack_free};

  int Run(const PatternCode& pattern, std::string_view text) {
    const auto run = [&] {
      return pattern.run(pattern.code.get(),
                         reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()), text.size(),
                         0, PCRE2_NO_UTF_CHECK, match.get(), limits.get());
    };
    const int result = run();
    if (result != PCRE2_ERROR_JIT_STACKLIMIT || stack) [[likely]]
      return result;
    stack.reset(pcre2_jit_stack_create(kFirstStack, kLargestStack, nullptr));
    pcre2_jit_stack_assign(limits.get(), nullptr, stack.get());
    return run();
  }

  int RunMetered(std::string_view text) {
    if (!metered) metered = CompileCode(translated, PCRE2_AUTO_CALLOUT);
    meter = {.steps_left = kMeteredSteps + kMeteredStepsPerByte * std::ssize(text)};
    pcre2_set_callout(limits.get(), SearchMeter::Charge, &meter);
    pcre2_set_match_limit(limits.get(), kMatchLimit);
    // The calls to the meter can make a huge pattern too large to compile.
    const int result = Run(metered->has_value() ? **metered : plain, text);
    pcre2_set_match_limit(limits.get(), kQuickMatchLimit);
    pcre2_set_callout(limits.get(), nullptr, nullptr);
    return result;
  }
};

Result<Pattern> Pattern::Compile(std::string_view source) {
  auto compiled = std::make_unique<Compiled>();
  if (!compiled->match || !compiled->limits) return Fail(ErrorKind::kIo, "no memory for a pattern");
  compiled->translated = Translate(source);
  WEIR_ASSIGN_OR_RETURN(compiled->plain, CompileCode(compiled->translated, 0));
  uint32_t options = 0;
  pcre2_pattern_info(compiled->plain.code.get(), PCRE2_INFO_ALLOPTIONS, &options);
  compiled->is_anchored = (options & PCRE2_ANCHORED) != 0;
  pcre2_set_match_limit(compiled->limits.get(),
                        compiled->is_anchored ? kMatchLimit : kQuickMatchLimit);
  return Pattern(std::move(compiled));
}

Pattern::Pattern(std::unique_ptr<Compiled> compiled) : compiled_(std::move(compiled)) {}
Pattern::Pattern(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

bool Pattern::Search(std::string_view text) {
  if (!IsValidText(text)) return false;
  if (compiled_->is_anchored || text.size() <= kLongestQuickText) {
    const int result = compiled_->Run(compiled_->plain, text);
    if (result != PCRE2_ERROR_MATCHLIMIT || compiled_->is_anchored) return result >= 0;
  }
  return compiled_->RunMetered(text) >= 0;
}

}  // namespace weir
