#include "connectors/aws/service.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/text.h"

namespace weir::connectors::aws {
namespace {

struct Fault {
  std::string_view name;
  ErrorKind kind = ErrorKind::kIo;
  bool may_pass = false;
};

// Nearly all come as HTTP 400, so only the name tells them apart.
constexpr auto kFaults = std::to_array<Fault>({
    {"EntityNotFoundException", ErrorKind::kNotFound},
    {"ResourceNotFoundException", ErrorKind::kNotFound},
    {"AccessDeniedException", ErrorKind::kUnsupported},
    {"ExpiredTokenException"},
    {"InvalidSignatureException"},
    {"UnrecognizedClientException"},
    {"ActiveStatementsExceededException", ErrorKind::kIo, true},
    {"FederationSourceRetryableException", ErrorKind::kIo, true},
    {"InternalServiceException", ErrorKind::kIo, true},
    {"OperationTimeoutException", ErrorKind::kIo, true},
    {"RequestTimeout", ErrorKind::kIo, true},
    {"ThrottlingException", ErrorKind::kIo, true},
    {"TooManyRequestsException", ErrorKind::kIo, true},
});

// "X" for "com.amazon.coral.service#X:http://internal".
std::string FaultName(const Json& body) {
  const std::string& type = body["__type"].text();
  const std::string qualified = type.substr(0, type.find(':'));
  return qualified.substr(qualified.rfind('#') + 1);
}

const Fault* FaultOf(const Json& body) {
  const auto* found = std::ranges::find(kFaults, FaultName(body), &Fault::name);
  return found == kFaults.end() ? nullptr : found;
}

// The HTTP client has already repeated what it knows by its status.
bool IsTransient(const net::Response& response, const Json& body) {
  const Fault* fault = FaultOf(body);
  return response.status == 400 && fault != nullptr && fault->may_pass;
}

std::optional<ErrorKind> KindOf(const Json& body) {
  const Fault* fault = FaultOf(body);
  return fault == nullptr ? std::nullopt : std::optional(fault->kind);
}

// It becomes a label of the host's name, and a part of the signature's scope.
bool IsRegion(std::string_view text) {
  constexpr size_t kLongest = 32;
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || IsDigit(c) || c == '-'; };
  return text.size() <= kLongest && std::ranges::all_of(text, is_plain) && text.contains('-') &&
         text.front() >= 'a' && IsDigit(text.back());
}

}  // namespace

Result<Service> Service::Open(const Access& access, Api api) {
  Service service;
  service.access_ = access;
  service.api_ = api;
  const std::string& region = service.region_ = access.Value("region");
  if (!IsRegion(region)) return Invalid("'region' must be the name of one, such as eu-west-1");
  const std::string usual = Format("https://{}.{}.amazonaws.com{}", api.name, region,
                                   region.starts_with("cn-") ? ".cn" : "");
  WEIR_ASSIGN_OR_RETURN(service.url_, access.BaseUrl("url", usual));
  WEIR_ASSIGN_OR_RETURN(Credentials credentials, FindCredentials(access));
  WEIR_RETURN_IF_ERROR(service.SignWith(std::move(credentials)));
  return service;
}

Status Service::SignWith(Credentials credentials) {
  credentials_ = std::move(credentials);
  RestOptions options{.url = url_,
                      .aws = net::AwsSigner{region_, std::string(api_.name), credentials_.key_id,
                                            credentials_.secret},
                      .is_transient = IsTransient,
                      .kind_of = KindOf};
  if (!credentials_.session_token.empty()) {
    options.headers.push_back({"X-Amz-Security-Token", credentials_.session_token});
  }
  // The answer to a wrong signature quotes the request, with its token.
  access_.secrets.push_back(credentials_.secret);
  access_.secrets.push_back(credentials_.session_token);
  WEIR_ASSIGN_OR_RETURN(rest_, Rest::Open(access_, std::move(options)));
  return {};
}

Result<Json> Service::Call(std::string_view operation, const Json& input) {
  const net::Request request{.method = "POST",
                             .url = url_ + "/",
                             .headers = {{"Content-Type", "application/x-amz-json-1.1"},
                                         {"X-Amz-Target", Format("{}.{}", api_.target, operation)}},
                             .body = ToJson(input),
                             .repeatable = true};
  for (bool is_renewed = false;; is_renewed = true) {
    WEIR_ASSIGN_OR_RETURN(const net::Response response, rest_->Send(request));
    Result<Json> answer = rest_->Read(response);
    if (answer && answer->is_object()) return answer;
    if (answer) return Fail(ErrorKind::kIo, "{}: the answer is not AWS's", url_);

    const std::string fault = FaultName(ParseJson(MendUtf8(response.body)).value_or(Json()));
    if (fault == "ExpiredTokenException" && !is_renewed) {
      // Whatever keeps the shared file fresh may have written it again.
      if (const auto fresh = FindCredentials(access_); fresh && *fresh != credentials_) {
        WEIR_RETURN_IF_ERROR(SignWith(*fresh));
        continue;
      }
    }
    // Only AWS's own word says that something is gone: a 404 may be any proxy's.
    if (fault.empty()) answer.error().kind = ErrorKind::kIo;
    return In(operation, fault.empty() ? answer : In(Quote(fault), answer));
  }
}

Status Service::ForEach(std::string_view operation, Json input, std::string_view key,
                        const std::function<Status(const Json&)>& visit) {
  return ForEachPage([&](const std::string& token) -> Result<std::string> {
    if (!token.empty()) input.Set("NextToken", token);
    WEIR_ASSIGN_OR_RETURN(const Json page, Call(operation, input));
    for (const Json& item : page[key].items()) WEIR_RETURN_IF_ERROR(visit(item));
    return page["NextToken"].text();
  });
}

Result<std::vector<std::string>> Service::Names(std::string_view operation, Json input,
                                                std::string_view key, std::string_view name) {
  std::vector<std::string> names;
  WEIR_RETURN_IF_ERROR(ForEach(operation, std::move(input), key, [&](const Json& item) -> Status {
    names.push_back(item[name].text());
    if (names.back().empty()) return Fail(ErrorKind::kIo, "{}: an item has no {}", operation, name);
    return {};
  }));
  return names;
}

}  // namespace weir::connectors::aws
