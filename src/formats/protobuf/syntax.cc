#include "formats/protobuf/syntax.h"

#include <ranges>

#include "base/text.h"

namespace weir::protobuf {
namespace {

bool IsControl(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }
char Upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

void DropTrailing(std::string& text, std::string_view characters) {
  text.erase(text.find_last_not_of(characters) + 1);
}

}  // namespace

bool IsNameCharacter(char c) {
  return IsDigit(c) || c == '_' || (Upper(c) >= 'A' && Upper(c) <= 'Z');
}

std::string MakeName(std::string_view name) {
  std::string made = name.empty() || IsDigit(name[0]) ? "_" : "";
  for (const char c : name) {
    if ((c & 0xc0) != 0x80) made += IsNameCharacter(c) ? c : '_';
  }
  return made;
}

std::string_view ScopeOf(std::string_view full_name) {
  const size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string JsonName(std::string_view name) {
  std::string result;
  bool starts_word = false;
  for (const char c : name) {
    if (c != '_') result += starts_word ? Upper(c) : c;
    starts_word = c == '_';
  }
  return result;
}

std::string PascalCase(std::string_view name) { return JsonName("_" + std::string(name)); }

std::string Quote(std::string_view bytes) {
  const bool is_text = IsUtf8(bytes);
  std::string literal = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (IsControl(c) || (byte >= 0x80 && !is_text)) {
      literal += Format("\\{:03o}", static_cast<int>(byte));
      continue;
    }
    if (c == '"' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + '"';
}

std::string CleanDoc(std::string_view doc) {
  std::string clean;
  for (const char c : Trim(doc)) {
    if (c == '\n') DropTrailing(clean, " \t");
    clean += IsControl(c) && c != '\n' && c != '\t' ? ' ' : c;
  }
  return std::string(Trim(clean));
}

std::string DocOfComment(std::string_view comment) {
  if (comment.starts_with('*')) comment.remove_prefix(1);  // of /**
  std::string doc;
  for (const auto part : std::views::split(comment, '\n')) {
    std::string_view line(part);
    if (line.starts_with('/')) line.remove_prefix(1);  // of ///
    if (line.starts_with(' ')) line.remove_prefix(1);
    doc.append(line).append("\n");
  }
  return CleanDoc(doc);
}

}  // namespace weir::protobuf
