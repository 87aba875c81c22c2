// The one way that failure travels. Findings about a schema or a row are data, not errors.
#pragma once

#include <expected>
#include <format>
#include <string>
#include <string_view>
#include <utility>

namespace weir {

enum class ErrorKind {
  kInvalid,      // malformed input
  kNotFound,     // no such file, subject or key
  kUnsupported,  // well-formed, but Weir cannot do it
  kLimit,        // beyond base/limits.h
  kConflict,     // the state of the store forbids it
  kIo,           // the system or a library failed
};

struct Error {
  ErrorKind kind;
  std::string message;

  // The same error with its place in front: "orders.avsc: ...".
  [[nodiscard]] Error In(std::string_view place) const {
    return {kind, std::string(place) + ": " + message};
  }
};

template <typename T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

// Out of line, so that callers do not each instantiate std::format.
std::string FormatArgs(std::string_view format, std::format_args args);

template <typename... Args>
std::string Format(std::format_string<const Args&...> format, const Args&... args) {
  return FormatArgs(format.get(), std::make_format_args(args...));
}

template <typename... Args>
std::unexpected<Error> Fail(ErrorKind kind, std::format_string<const Args&...> format,
                            const Args&... args) {
  return std::unexpected(Error{kind, Format(format, args...)});
}

template <typename... Args>
std::unexpected<Error> Invalid(std::format_string<const Args&...> format, const Args&... args) {
  return Fail(ErrorKind::kInvalid, format, args...);
}

// `result`, with `place` in front of its error if it has one.
template <typename T>
Result<T> In(std::string_view place, Result<T> result) {
  if (!result) return std::unexpected(result.error().In(place));
  return result;
}

}  // namespace weir

#define WEIR_RETURN_IF_ERROR(expression)                      \
  do {                                                        \
    if (auto weir_status = (expression); !weir_status) {      \
      return std::unexpected(std::move(weir_status).error()); \
    }                                                         \
  } while (false)

// WEIR_ASSIGN_OR_RETURN(auto text, ReadFile(path));
#define WEIR_ASSIGN_OR_RETURN(target, expression) \
  WEIR_ASSIGN_THROUGH(WEIR_JOIN(weir_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define WEIR_ASSIGN_THROUGH(result, target, expression)           \
  auto result = (expression);                                     \
  if (!result) return std::unexpected(std::move(result).error()); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define WEIR_JOIN(a, b) WEIR_JOIN_EXPANDED(a, b)
#define WEIR_JOIN_EXPANDED(a, b) a##b
