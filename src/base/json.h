// The tree that JSON and YAML are read into and written from.
//
// It is our own type because readers need what library trees drop: each value's line for error
// messages, members in source order, and numbers exactly as written.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace weir {

class Json {
 public:
  enum class Kind { kNull, kBool, kNumber, kString, kArray, kObject };
  struct Member;

  Json();
  Json(const char* text);
  Json(std::string_view text);
  Json(std::string text);
  Json(std::same_as<bool> auto value) : Json(Kind::kBool, value ? "true" : "false") {}
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  Json(T value) : Json(Kind::kNumber, std::to_string(value)) {}

  // `text` must be a JSON number.
  static Json Number(std::string text);
  static Json Array(std::vector<Json> items = {});
  static Json Object();
  static Json Object(std::vector<Member> members);

  // Out of line: inlined, these dominate the compile time of code that builds trees.
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::kNull; }
  bool is_bool() const { return kind_ == Kind::kBool; }
  bool is_number() const { return kind_ == Kind::kNumber; }
  bool is_string() const { return kind_ == Kind::kString; }
  bool is_array() const { return kind_ == Kind::kArray; }
  bool is_object() const { return kind_ == Kind::kObject; }

  // For messages: "a string", "an object".
  std::string_view KindName() const;

  // The line that the value starts on, from 1; 0 if it was not parsed.
  int line() const { return line_; }
  void set_line(int line) { line_ = line; }

  // A string's content, a number's digits, or "true" or "false". Empty for other kinds.
  const std::string& text() const { return text_; }
  std::optional<bool> AsBool() const;
  std::optional<int64_t> AsInt() const;

  // Empty for other kinds.
  const std::vector<Json>& items() const { return items_; }
  const std::vector<Member>& members() const { return members_; }

  // The member's value, or null. Lookups are linear: to visit a wide object, use members().
  const Json* Find(std::string_view key) const;
  // The same, with a JSON null for what is absent, so that lookups chain.
  const Json& operator[](std::string_view key) const;

  void Push(Json item);
  // Appends a member whose key is known to be new.
  void Add(std::string key, Json value);
  // Replaces the member in place, or appends it.
  void Set(std::string_view key, Json value);

  // Ignores lines and the order of members.
  bool operator==(const Json& other) const;

 private:
  Json(Kind kind, std::string text);

  Kind kind_ = Kind::kNull;
  int line_ = 0;
  std::string text_;
  std::vector<Json> items_;
  std::vector<Member> members_;
};

struct Json::Member {
  std::string key;
  Json value;
};

// Null for empty text.
Json TextOrNull(std::string_view text);
Json StringList(const std::vector<std::string>& strings);
// The text of each item of a list.
std::vector<std::string> TextsOf(const Json& list);

struct JsonOptions {
  bool allow_comments = false;
};

// `text` is UTF-8 (see DecodeText). Errors start with the line. A repeated key is an error.
Result<Json> ParseJson(std::string_view text, JsonOptions options = {});

// On one line, without spaces.
std::string ToJson(const Json& value);
// Indented by two, with a final newline.
std::string ToPrettyJson(const Json& value);

// The error for a parsed value that is wrong: "line 7: ...".
template <typename... Args>
std::unexpected<Error> InvalidAt(const Json& where, std::format_string<const Args&...> format,
                                 const Args&... args) {
  if (where.line() == 0) return Invalid(format, args...);
  return Invalid("line {}: {}", where.line(), Format(format, args...));
}

}  // namespace weir
