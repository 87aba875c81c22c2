#include "server/http/message.h"

#include "base/text.h"

namespace weir::server {
namespace {

std::optional<std::string_view> Find(const std::vector<NamedValue>& values, std::string_view name) {
  for (const NamedValue& each : values) {
    if (each.name == name) return each.value;
  }
  return std::nullopt;
}

int StatusOf(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kInvalid:
    case ErrorKind::kUnsupported:
      return 422;
    case ErrorKind::kNotFound:
      return 404;
    case ErrorKind::kLimit:
      return 413;
    case ErrorKind::kConflict:
      return 409;
    case ErrorKind::kIo:
      break;
  }
  return 500;
}

}  // namespace

std::string_view Request::Header(std::string_view lower_case_name) const {
  return Find(headers, lower_case_name).value_or("");
}

std::string_view Request::Parameter(std::string_view name) const {
  return Find(parameters, name).value_or("");
}

std::optional<std::string_view> Request::Query(std::string_view name) const {
  return Find(query, name);
}

bool Request::QueryIsTrue(std::string_view name) const {
  return EqualsIgnoringCase(Query(name).value_or(""), "true");
}

Response JsonResponse(const Json& body, int status) {
  return {.status = status, .body = ToJson(body)};
}

Response ErrorResponse(int status, std::string_view message) {
  return JsonResponse(Json::Object({{"error_code", status}, {"message", message}}), status);
}

Response ErrorResponse(const Error& error) {
  return ErrorResponse(StatusOf(error.kind), error.message);
}

}  // namespace weir::server
