// A TCP connection, with or without TLS, for a protocol of requests and answers that is not HTTP.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "net/connection.h"

namespace weir::net {

class Transfer;

inline constexpr std::string_view kClosedByPeer = "the server has closed the connection";

// It goes through no proxy. After an error it is of no further use.
class Stream {
 public:
  static Result<Stream> Make(const ConnectionOptions& options);

  Stream(Stream&&) noexcept;
  Stream& operator=(Stream&&) noexcept;
  ~Stream();

  // `host` is a Url's. After a failure, `may_pass` says whether another try could succeed.
  Status Connect(std::string_view host, int port, bool uses_tls, bool& may_pass);

  // Starts the timeout, which runs until the next request.
  Status Send(std::string_view request);
  // At least one byte. They last until the next call.
  Result<std::string_view> Receive();

 private:
  Stream(std::unique_ptr<Transfer> transfer, std::chrono::milliseconds timeout);

  Result<int> MillisecondsLeft() const;
  // `event` is one of poll's.
  Status Await(short event) const;

  std::unique_ptr<Transfer> transfer_;
  std::chrono::milliseconds timeout_;
  std::chrono::steady_clock::time_point deadline_;
  std::string buffer_;
};

}  // namespace weir::net
