#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

#include <array>
#include <string>

#include "base/code_points.h"

namespace weir {
namespace {

// Some milliseconds of backtracking.
constexpr uint32_t kMatchLimit = 1'000'000;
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

}  // namespace

struct Pattern::Compiled {
  Owned<pcre2_code> code{nullptr, pcre2_code_free};
  Owned<pcre2_match_data> match{pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
  Owned<pcre2_match_context> limits{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  Owned<pcre2_jit_stack> stack{nullptr, pcre2_jit_stack_free};
  // Without the JIT, as where executable memory is forbidden, the interpreter runs.
  decltype(&pcre2_match) run = pcre2_match;

  int Run(std::string_view text) const {
    return run(code.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()),
               text.size(), 0, PCRE2_NO_UTF_CHECK, match.get(), limits.get());
  }
};

Result<Pattern> Pattern::Compile(std::string_view source) {
  constexpr uint32_t kOptions = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                                PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C;
  const Owned<pcre2_compile_context> context(pcre2_compile_context_create(nullptr),
                                             pcre2_compile_context_free);
  auto compiled = std::make_unique<Compiled>();
  if (!context || !compiled->match || !compiled->limits) {
    return Fail(ErrorKind::kIo, "no memory for a pattern");
  }
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALT_BSUX);
  const std::string translated = Translate(source);
  int error = 0;
  size_t offset = 0;
  compiled->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated.c_str()),
                                     translated.size(), kOptions, &error, &offset, context.get()));
  if (!compiled->code) {
    std::array<char, 256> message{};
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
    return Invalid("the pattern is not valid: {}", std::string_view(message.data()));
  }
  if (pcre2_jit_compile(compiled->code.get(), PCRE2_JIT_COMPLETE) == 0) {
    compiled->run = pcre2_jit_match;
  }
  pcre2_set_match_limit(compiled->limits.get(), kMatchLimit);
  return Pattern(std::move(compiled));
}

Pattern::Pattern(std::unique_ptr<Compiled> compiled) : compiled_(std::move(compiled)) {}
Pattern::Pattern(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

bool Pattern::Search(std::string_view text) {
  if (!IsValidText(text)) return false;
  int result = compiled_->Run(text);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT && !compiled_->stack) [[unlikely]] {
    compiled_->stack.reset(pcre2_jit_stack_create(kFirstStack, kLargestStack, nullptr));
    pcre2_jit_stack_assign(compiled_->limits.get(), nullptr, compiled_->stack.get());
    result = compiled_->Run(text);
  }
  return result >= 0;
}

}  // namespace weir
