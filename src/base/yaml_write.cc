// ToYaml. yaml-cpp's emitter leaves `no` and `1.0` unquoted, and so changes their type.
#include <utf8.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/yaml.h"

namespace weir {
namespace {

constexpr size_t kLongestSimpleKey = 1000;

// Characters that JSON writes as they are, but YAML forbids or takes for line breaks.
bool NeedsEscape(char32_t c) {
  return (c >= 0x7f && c <= 0xa0) || c == 0x2028 || c == 0x2029 || c == 0xfeff || c == 0xfffe ||
         c == 0xffff;
}

std::string Quoted(const std::string& text) {
  std::string quoted;
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(ToJson(text)))) {
    if (NeedsEscape(c)) {
      quoted += Format("\\u{:04x}", static_cast<uint32_t>(c));
    } else {
      utf8::append(c, quoted);
    }
  }
  return quoted;
}

// Numbers, dates and YAML's indicators all start with something other than a letter.
bool CanBePlain(const std::string& text) {
  constexpr std::array kWords = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  const std::string lower = ToLower(text);
  if (text.empty() || std::ranges::contains(kWords, lower)) return false;
  const bool letter = (lower[0] >= 'a' && lower[0] <= 'z') || lower[0] == '/' || lower[0] == '_';
  const bool number_like = lower.find_first_not_of("0123456789_.e+-") == std::string::npos;
  return letter && !number_like && !text.ends_with(' ') && !text.ends_with(':') &&
         !text.contains(": ") && !text.contains(" #") && Quoted(text).size() == text.size() + 2;
}

std::string String(const std::string& text) { return CanBePlain(text) ? text : Quoted(text); }

// YAML 1.1 reads an exponent only after a point, and with a sign.
std::string Number(std::string text) {
  const size_t exponent = text.find_first_of("eE");
  if (exponent == std::string::npos) return text;
  if (text[exponent + 1] != '-' && text[exponent + 1] != '+') text.insert(exponent + 1, "+");
  if (!text.contains('.')) text.insert(exponent, ".0");
  return text;
}

bool IsBlock(const Json& value) { return !value.items().empty() || !value.members().empty(); }

// Continues the line that `out` ends in, if it has been started.
void Write(const Json& value, size_t indent, std::string& out) {
  if (!IsBlock(value)) {
    out += value.is_string() ? String(value.text())
                             : (value.is_number() ? Number(value.text()) : ToJson(value));
    out += '\n';
  }
  const auto start_line = [&] { out.append(out.ends_with('\n') ? indent : 0, ' '); };
  for (const Json& item : value.items()) {
    start_line();
    out += "- ";
    Write(item, indent + 2, out);
  }
  for (const auto& [key, member] : value.members()) {
    start_line();
    const std::string name = String(key);
    out += name.size() <= kLongestSimpleKey ? name : "? " + name + "\n" + std::string(indent, ' ');
    out += IsBlock(member) ? ":\n" : ": ";
    Write(member, indent + 2, out);
  }
}

}  // namespace

std::string ToYaml(const Json& value) {
  std::string out;
  Write(value, 0, out);
  return out;
}

}  // namespace weir
