// The store in the terms of Confluent's registry protocol: its refusals, and its names.
#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "store/store.h"

namespace weir::hub::confluent {

// The first three digits are the HTTP status.
enum class Code {
  kBadRequest = 400,
  kIncompatible = 409,
  kUnprocessable = 422,
  kNoSubject = 40401,
  kNoVersion = 40402,
  kNoSchema = 40403,
  kSubjectDeleted = 40404,
  kSubjectNotDeleted = 40405,
  kVersionDeleted = 40406,
  kVersionNotDeleted = 40407,
  kNoConfig = 40408,
  kNoMode = 40409,
  kInvalidSchema = 42201,
  kInvalidVersion = 42202,
  kInvalidLevel = 42203,
  kInvalidMode = 42204,
  kNotPermitted = 42205,
  kReferenced = 42206,
  kInvalidSubject = 42208,
  kTooLarge = 42209,
  kInvalidRuleSet = 42210,
  kContextNotEmpty = 42211,
  kStoreFailed = 50001,
};

struct Refusal {
  Refusal(Code why, std::string text) : code(why), message(std::move(text)) {}
  // What is not the client's doing.
  Refusal(Error error) : Refusal(Code::kStoreFailed, std::move(error.message)) {}

  Code code;
  std::string message;
};

template <typename T>
using Reply = std::expected<T, Refusal>;

template <typename... Args>
std::unexpected<Refusal> Refuse(Code code, std::format_string<const Args&...> format,
                                const Args&... args) {
  return std::unexpected(Refusal(code, Format(format, args...)));
}

// `[:.context:]subject`, `:.context:` or `:.__GLOBAL:`. `context` is for a name that has none.
Reply<store::Scope> ParseScope(std::string_view text, std::string_view context);
// The same where only a subject will do.
Reply<store::Scope> ParseSubject(std::string_view text, std::string_view context);

// As the protocol spells them: "orders" or ":.eu:orders"; "." or ".eu".
std::string SubjectName(std::string_view context, std::string_view subject);
std::string SubjectName(const store::Subject& subject);
std::string ContextName(std::string_view context);
// For messages.
std::string ScopeName(const store::Scope& scope);

// AVRO, PROTOBUF or JSON; empty for a format that the protocol lacks.
std::string_view SchemaType(std::string_view format);

}  // namespace weir::hub::confluent
