#include <array>

#include "hub/service/released.h"
#include "server/api/handlers.h"

namespace weir::server::api {
namespace {

std::string FirstError(const policy::Ruling& ruling) {
  for (const policy::Objection& each : ruling.objections) {
    if (each.severity != policy::Severity::kError || !each.exemption.empty()) continue;
    return Format("{}: {}{}", each.rule, each.field.empty() ? "" : each.field + ": ", each.message);
  }
  return "refused";
}

}  // namespace

hub::Submitter Call::submitter() const {
  return {api.registry, api.alerter, {request.caller.name, request.caller.email}};
}

std::string Call::Parameter(std::string_view name) const {
  return std::string(request.Parameter(name));
}

std::string Call::Query(std::string_view name) const {
  return std::string(request.Query(name).value_or(""));
}

Result<size_t> Call::QueryCount(std::string_view name, size_t otherwise) const {
  const std::optional<std::string_view> text = request.Query(name);
  if (!text) return otherwise;
  if (*text == "0") return 0;
  if (const std::optional<int> number = store::ParsePositive(*text)) return *number;
  return Invalid("'{}' must be a whole number", name);
}

Result<Config> Call::ReleasedConfig() const {
  return api.registry.Current().and_then(hub::ReleasedConfig);
}

Result<Response> Call::ReadingOthers(const std::function<Result<Response>()>& work) const {
  if (!api.readers_of_others.try_acquire()) {
    return ErrorResponse(429, "other servers are being read for other callers; try again");
  }
  auto release = [](auto* readers) { readers->release(); };
  const std::unique_ptr<std::counting_semaphore<>, decltype(release)> turn(&api.readers_of_others);
  return work();
}

Status Call::GoOn() const {
  if (api.is_stopping()) return Fail(ErrorKind::kIo, "the server is stopping");
  return {};
}

Response SubmissionResponse(const hub::Submission& submission, Json details) {
  constexpr std::array kStatuses = {201, 200, 202, 409};  // by Submission::Outcome
  const int status = kStatuses[static_cast<size_t>(submission.outcome)];
  const Json outcome = hub::SubmissionAsJson(submission);
  for (const auto& [key, value] : outcome.members()) details.Add(key, value);
  // So that whoever reads only errors learns the reason.
  if (submission.outcome == hub::Submission::Outcome::kRefused) {
    details.Add("error_code", status);
    details.Add("message", FirstError(submission.ruling));
  }
  return JsonResponse(details, status);
}

}  // namespace weir::server::api
