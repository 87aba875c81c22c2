#include "net/stream.h"

#include <poll.h>

#include <algorithm>
#include <limits>

#include "net/libcurl.h"

namespace weir::net {

Stream::Stream(std::unique_ptr<Transfer> transfer, std::chrono::milliseconds timeout)
    : transfer_(std::move(transfer)), timeout_(timeout), buffer_(size_t{64} << 10, '\0') {}
Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;

Result<Stream> Stream::Make(const ConnectionOptions& options) {
  WEIR_ASSIGN_OR_RETURN(auto transfer, Transfer::Make(options));
  return Stream(std::move(transfer), options.timeout);
}

Status Stream::Connect(std::string_view host, int port, bool uses_tls, bool& may_pass) {
  // The scheme only chooses TLS: libcurl sends nothing of its own.
  const char* scheme = uses_tls ? "https" : "http";
  transfer_->Start(Format("{}://{}:{}", scheme, host, port), scheme);
  transfer_->Set(CURLOPT_CONNECT_ONLY, 1L);
  transfer_->Set(CURLOPT_SSL_ENABLE_ALPN, 0L);
  transfer_->Set(CURLOPT_PROXY, "");
  const CURLcode code = transfer_->Run();
  if (code == CURLE_OK) return {};
  may_pass = NeverArrived(code) || code == CURLE_OPERATION_TIMEDOUT;
  return Fail(ErrorKind::kIo, "{}", transfer_->Explain(code));
}

Status Stream::Send(std::string_view request) {
  deadline_ = std::chrono::steady_clock::now() + timeout_;
  while (!request.empty()) {
    size_t sent = 0;
    const CURLcode code = transfer_->SendBytes(request, sent);
    if (code == CURLE_AGAIN) {
      WEIR_RETURN_IF_ERROR(Await(POLLOUT));
    } else if (code != CURLE_OK) {
      return Fail(ErrorKind::kIo, "{}", kClosedByPeer);
    }
    request.remove_prefix(sent);
  }
  return {};
}

Result<std::string_view> Stream::Receive() {
  WEIR_RETURN_IF_ERROR(MillisecondsLeft());
  while (true) {
    size_t received = 0;
    const CURLcode code = transfer_->ReceiveBytes(buffer_, received);
    if (code == CURLE_OK && received > 0) return std::string_view(buffer_.data(), received);
    if (code != CURLE_AGAIN) return Fail(ErrorKind::kIo, "{}", kClosedByPeer);
    WEIR_RETURN_IF_ERROR(Await(POLLIN));
  }
}

Result<int> Stream::MillisecondsLeft() const {
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
  if (left.count() <= 0) {
    return Fail(ErrorKind::kIo, "no whole answer in {} ms", timeout_.count());
  }
  return static_cast<int>(std::min<int64_t>(left.count(), std::numeric_limits<int>::max()));
}

// Whatever poll says, the caller tries again, and comes back here until the time is up.
Status Stream::Await(short event) const {
  WEIR_ASSIGN_OR_RETURN(const int left, MillisecondsLeft());
  pollfd socket{.fd = transfer_->Get<curl_socket_t>(CURLINFO_ACTIVESOCKET), .events = event};
  if (socket.fd == CURL_SOCKET_BAD) return Fail(ErrorKind::kIo, "{}", kClosedByPeer);
  poll(&socket, 1, left);
  return {};
}

}  // namespace weir::net
