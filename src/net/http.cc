#include "net/http.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/text.h"
#include "net/libcurl.h"

namespace weir::net {
namespace {

constexpr int kMostRedirects = 8;

bool IsToken(std::string_view text) {
  return !text.empty() && EncodePercents(text, "!#$%&'*+^`|") == text;
}

bool IsIdempotent(std::string_view method) {
  return std::ranges::contains(std::array{"GET", "HEAD", "PUT", "DELETE", "OPTIONS"}, method);
}

bool DeservesRetry(CURLcode code, int status, bool repeatable) {
  if (code == CURLE_OK) {
    return status == 429 || status == 503 ||
           (repeatable && std::ranges::contains(std::array{408, 500, 502, 504}, status));
  }
  constexpr std::array kBroken = {CURLE_OPERATION_TIMEDOUT, CURLE_SEND_ERROR,   CURLE_RECV_ERROR,
                                  CURLE_GOT_NOTHING,        CURLE_PARTIAL_FILE, CURLE_HTTP2,
                                  CURLE_HTTP2_STREAM};
  return NeverArrived(code) || (repeatable && std::ranges::contains(kBroken, code));
}

// libcurl's callbacks. It bounds the headers itself.
struct Receiver {
  size_t room = 0;
  bool overflowed = false;
  Response response;

  static size_t TakeBody(char* data, size_t /*one*/, size_t size, void* receiver) {
    auto& self = *static_cast<Receiver*>(receiver);
    self.overflowed = size > self.room - self.response.body.size();
    if (self.overflowed) return 0;
    self.response.body.append(data, size);
    return size;
  }

  static size_t TakeHeader(char* data, size_t /*one*/, size_t size, void* receiver) {
    std::vector<Header>& headers = static_cast<Receiver*>(receiver)->response.headers;
    const std::string_view line(data, size);
    if (line.starts_with("HTTP/")) {
      headers.clear();  // those of a proxy, or of an interim answer
    } else if (const size_t colon = line.find(':'); colon != line.npos) {
      headers.push_back(
          {std::string(line.substr(0, colon)), std::string(Trim(line.substr(colon + 1)))});
    }
    return size;
  }
};

}  // namespace

Header BasicAuthorization(std::string_view user, std::string_view password) {
  return {"Authorization", "Basic " + EncodeBase64(Format("{}:{}", user, password))};
}

Header BearerAuthorization(std::string_view token) {
  return {"Authorization", Format("Bearer {}", token)};
}

Status CheckHeader(const Header& header) {
  if (!IsToken(header.name)) return Invalid("a header's name is letters, digits and '-'");
  const auto is_control = [](unsigned char c) { return (c < 0x20 && c != '\t') || c == 0x7f; };
  if (std::ranges::none_of(header.value, is_control)) return {};
  return Invalid("the header {} holds a line break or another control character", header.name);
}

std::string_view Response::header(std::string_view name) const {
  for (const Header& each : headers) {
    if (EqualsIgnoringCase(each.name, name)) return each.value;
  }
  return {};
}

// A request on its way through redirects.
struct HttpClient::Hop {
  std::string method;
  Url url;
  std::vector<Header> headers;
  std::string_view body;
  bool repeatable = false;
};

Result<HttpClient> HttpClient::Make(HttpOptions options) {
  std::string origin;
  for (const Header& header : options.credentials) WEIR_RETURN_IF_ERROR(CheckHeader(header));
  if (!options.credentials.empty()) {
    WEIR_ASSIGN_OR_RETURN(origin, ParseUrl(options.credentials_url).transform(&Url::Origin));
  }
  WEIR_ASSIGN_OR_RETURN(auto transfer, Transfer::Make(options.connection));
  return HttpClient(std::move(options), std::move(origin), std::move(transfer));
}

HttpClient::HttpClient(HttpOptions options, std::string origin, std::unique_ptr<Transfer> transfer)
    : options_(std::move(options)),
      credentials_origin_(std::move(origin)),
      transfer_(std::move(transfer)) {}
HttpClient::HttpClient(HttpClient&&) noexcept = default;
HttpClient& HttpClient::operator=(HttpClient&&) noexcept = default;
HttpClient::~HttpClient() = default;

Result<Response> HttpClient::Send(const Request& request) {
  if (!IsToken(request.method)) return Invalid("an HTTP method is one word");
  for (const Header& header : request.headers) WEIR_RETURN_IF_ERROR(CheckHeader(header));
  WEIR_ASSIGN_OR_RETURN(Url url, ParseUrl(request.url));
  Hop hop{request.method, std::move(url), request.headers, request.body, request.repeatable};
  if (!hop.url.user.empty() || !hop.url.password.empty()) {
    hop.headers.push_back(BasicAuthorization(hop.url.user, hop.url.password));
  }
  for (int followed = 0; followed <= kMostRedirects; ++followed) {
    WEIR_ASSIGN_OR_RETURN(Response response, SendWithRetries(hop));
    if (!Follow(response, hop)) return response;
  }
  return std::unexpected(
      Blame(hop, ErrorKind::kLimit, Format("more than {} redirects", kMostRedirects)));
}

Result<Response> HttpClient::SendWithRetries(const Hop& hop) {
  for (int tries = 1;; ++tries) {
    Receiver receiver{.room = options_.max_response_bytes};
    Prepare(hop);
    transfer_->Set(CURLOPT_WRITEFUNCTION, &Receiver::TakeBody);
    transfer_->Set(CURLOPT_WRITEDATA, &receiver);
    transfer_->Set(CURLOPT_HEADERFUNCTION, &Receiver::TakeHeader);
    transfer_->Set(CURLOPT_HEADERDATA, &receiver);
    const CURLcode code = transfer_->Run();
    receiver.response.status = static_cast<int>(transfer_->Get<long>(CURLINFO_RESPONSE_CODE));
    const std::chrono::seconds asked(transfer_->Get<curl_off_t>(CURLINFO_RETRY_AFTER));
    if (DeservesRetry(code, receiver.response.status, hop.repeatable || IsIdempotent(hop.method)) &&
        AwaitRetry(options_.connection, tries, asked)) {
      continue;
    }
    if (code == CURLE_OK) return std::move(receiver.response);
    return std::unexpected(
        receiver.overflowed
            ? Blame(hop, ErrorKind::kLimit,
                    Format("the answer is larger than the limit of {} bytes", receiver.room))
            : Blame(hop, ErrorKind::kIo, transfer_->Explain(code)));
  }
}

void HttpClient::Prepare(const Hop& hop) {
  std::vector<std::string> lines;
  std::vector<std::string> names;
  // Of the sources below, the first to name a header wins.
  const auto add = [&](const std::vector<Header>& headers) {
    const std::vector<std::string> earlier = names;
    for (const auto& [name, value] : headers) {
      if (std::ranges::contains(earlier, names.emplace_back(ToLower(name)))) continue;
      lines.push_back(Format("{}: {}", name, value));
    }
  };
  add(hop.headers);
  if (hop.url.Origin() == credentials_origin_) add(options_.credentials);
  add({{"User-Agent", "weir"}, {"Expect", ""}, {"Content-Type", ""}});  // empty: not libcurl's

  transfer_->Start(hop.url.ToText(), "http,https");
  transfer_->SetList(CURLOPT_HTTPHEADER, lines);
  transfer_->Set(CURLOPT_ACCEPT_ENCODING, "");  // all that libcurl can decode
  transfer_->Set(CURLOPT_CUSTOMREQUEST, hop.method.c_str());
  if (const std::optional<AwsSigner>& aws = options_.aws) {
    transfer_->Set(CURLOPT_AWS_SIGV4, Format("aws:amz:{}:{}", aws->region, aws->service).c_str());
    transfer_->Set(CURLOPT_USERNAME, aws->key_id.c_str());
    transfer_->Set(CURLOPT_PASSWORD, aws->secret.c_str());
  }
  if (hop.method == "HEAD") {
    transfer_->Set(CURLOPT_NOBODY, 1L);
  } else if (!hop.body.empty() || (hop.method != "GET" && hop.method != "DELETE")) {
    transfer_->Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(hop.body.size()));
    transfer_->Set(CURLOPT_POSTFIELDS, hop.body.empty() ? "" : hop.body.data());
  }
}

bool HttpClient::Follow(const Response& response, Hop& hop) const {
  const int status = response.status;
  const bool reads = hop.method == "GET" || hop.method == "HEAD";
  // Browsers answer 301 and 302 with a GET, which would make a lost write look like a success.
  const bool moved = status == 303 || status == 307 || status == 308 ||
                     (reads && (status == 301 || status == 302));
  const std::string_view location = response.header("Location");
  if (!moved || location.empty() || options_.redirects == Redirects::kNone) return false;
  Result<Url> target = ResolveUrl(hop.url, location);
  if (!target) return false;
  if (status == 303 && !reads) {
    hop.method = "GET";
    hop.body = {};
  }
  if (target->Origin() != hop.url.Origin()) {
    if (options_.redirects != Redirects::kAnyOrigin || !hop.body.empty() ||
        (hop.url.scheme == "https" && target->scheme != "https")) {
      return false;
    }
    std::erase_if(hop.headers, [](const auto& h) { return !EqualsIgnoringCase(h.name, "Accept"); });
  }
  hop.url = *std::move(target);
  return true;
}

Error HttpClient::Blame(const Hop& hop, ErrorKind kind, std::string message) const {
  const Error error{kind, std::move(message)};
  return options_.connection.host_is_secret ? error : error.In(hop.url.Origin());
}

}  // namespace weir::net
