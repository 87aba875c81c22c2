// One client's requests, one after another, on the thread that owns its socket.
#pragma once

#include <atomic>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/error.hpp>

#include "server/http/listener.h"
#include "server/http/request_parser.h"
#include "server/http/wire.h"

namespace weir::server {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using ErrorCode = boost::system::error_code;
template <typename T>
using Task = asio::awaitable<T, Executor>;

// What all connections have in common.
struct Shared {
  Service* service = nullptr;
  std::optional<asio::ssl::context> tls;
  std::chrono::seconds timeout{};
  asio::thread_pool admitters{4};
  asio::thread_pool readers{4};
  asio::thread_pool writers{16};
  std::atomic<size_t> body_bytes = 0;  // of all requests that are being read or handled
  std::atomic<bool> stopping = false;
};

class Connection {
 public:
  Connection(Socket socket, Shared& shared) : socket_(std::move(socket)), shared_(shared) {}

  Task<void> Serve() {
    ErrorCode error;
    socket_.set_option(asio::ip::tcp::no_delay(true), error);
    request_.peer = socket_.remote_endpoint(error).address().to_string();
    Allow(shared_.timeout);
    if (shared_.tls) {
      tls_.emplace(socket_, *shared_.tls);
      std::tie(error) = co_await tls_->async_handshake(asio::ssl::stream_base::server, kResult);
    }
    if (error) co_return;
    while (co_await Exchange()) Allow(kIdleTime);
    co_await Linger();
  }

  // Called a few times a second, which costs less than a timer for each read and write.
  void CloseIfOverdue(Clock::time_point now) {
    ErrorCode ignored;
    if (now >= deadline_ || (idle_ && shared_.stopping)) socket_.close(ignored);
  }

  ~Connection() { ReleaseBody(); }

 private:
  static constexpr auto kResult = asio::as_tuple(asio::deferred);
  static constexpr std::chrono::seconds kIdleTime{120};  // above the 60 of common load balancers
  static constexpr std::chrono::seconds kLingerTime{2};
  // A body or a reply must move by this much within each timeout.
  static constexpr size_t kStride = 256 << 10;
  static constexpr size_t kMaxBodyBytesInAll = 8 * kMaxRequestBytes;

  void Allow(std::chrono::seconds time) { deadline_ = Clock::now() + time; }

  // Whether the connection can take another request.
  Task<bool> Exchange() {
    request_.headers.clear();
    request_.caller = {};
    RequestParser parser(request_);
    idle_ = input_.size() == 0;
    if (idle_ && !co_await Receive(2048)) co_return false;
    idle_ = false;
    Allow(shared_.timeout);

    Admission admission;
    while (!parser.is_header_done() && !(admission.refusal = Parse(parser))) {
      if (!parser.is_header_done() && !co_await Receive(4096)) co_return false;
    }
    const Clock::time_point start = Clock::now();
    if (!admission.refusal) admission = shared_.service->Admit(request_, false);
    if (!admission.refusal && admission.route == nullptr) {
      co_await RunOn(shared_.admitters,
                     [&] { admission = shared_.service->Admit(request_, true); });
    }
    if (!admission.refusal && !parser.is_done() && !co_await ReadBody(parser, admission.refusal)) {
      co_return false;
    }

    const Route* route = admission.route;
    std::optional<Response> response = std::move(admission.refusal);
    if (!response && route->shortcut) response = route->shortcut(request_);
    if (!response && route->lane == Lane::kQuick) response = Handle(*route);
    if (!response) {
      co_await RunOn(route->lane == Lane::kRead ? shared_.readers : shared_.writers,
                     [&] { response = Handle(*route); });
    }
    ReleaseBody();
    shared_.service->Record(request_, route, *response, Clock::now() - start);
    const bool keep_alive = parser.is_done() && parser.keep_alive() && !shared_.stopping;
    co_return co_await Reply(*response, parser.wants_head_only(), keep_alive) && keep_alive;
  }

  // Feeds the parser what has arrived. Returns the refusal, if that is not acceptable.
  std::optional<Response> Parse(RequestParser& parser) {
    using boost::beast::http::error;
    ErrorCode code;
    input_.consume(parser.put(input_.data(), code));
    if (code == error::header_limit ||
        (code == error::need_more && input_.size() > kMaxHeadBytes)) {
      return ErrorResponse(431, "the request's headers are over the limit of 64 KiB");
    }
    if (!code || code == error::need_more) return std::nullopt;
    if (code == error::body_limit) {
      return ErrorResponse(413, "the request is over the limit of 16 MiB");
    }
    return ErrorResponse(400, "the request is not valid HTTP: " + code.message());
  }

  // False if the client is gone.
  Task<bool> ReadBody(RequestParser& parser, std::optional<Response>& refusal) {
    Allow(shared_.timeout);
    if (input_.size() == 0 && EqualsIgnoringCase(request_.Header("expect"), "100-continue") &&
        !co_await Send("HTTP/1.1 100 Continue\r\n\r\n")) {
      co_return false;
    }
    parser.eager(true);
    while (true) {
      if (input_.size() > 0) refusal = Parse(parser);
      const size_t size = request_.body.size();
      if (size / kStride > held_bytes_ / kStride) Allow(shared_.timeout);
      const size_t in_all = shared_.body_bytes += size - std::exchange(held_bytes_, size);
      if (refusal || parser.is_done()) co_return true;
      if (in_all > kMaxBodyBytesInAll) {
        refusal = ErrorResponse(503, "the server holds too many large requests; try again");
        refusal->headers.push_back({"Retry-After", "1"});
        co_return true;
      }
      if (!co_await Receive(64 << 10)) co_return false;
    }
  }

  void ReleaseBody() {
    if (held_bytes_ == 0) return;
    shared_.body_bytes -= std::exchange(held_bytes_, 0);
    std::string().swap(request_.body);
    input_.shrink_to_fit();
  }

  Response Handle(const Route& route) const {
    try {
      return route.handler(request_);
    } catch (const std::exception& error) {
      return ErrorResponse(500, error.what());
    }
  }

  // The client is not to blame for the time that this takes.
  Task<void> RunOn(asio::thread_pool& pool, std::function<void()> work) {
    deadline_ = Clock::time_point::max();
    co_await asio::async_initiate<const asio::deferred_t&, void()>(
        [&](auto resume) {
          asio::post(pool,
                     [&work, home = socket_.get_executor(), next = std::move(resume)]() mutable {
                       work();
                       asio::post(home, std::move(next));
                     });
        },
        asio::deferred);
  }

  // The head leaves with the start of the body, so that a small reply is one packet.
  Task<bool> Reply(const Response& response, bool head_only, bool keep_alive) {
    const std::string_view body = head_only ? std::string_view() : response.body;
    const size_t first = std::min<size_t>(body.size(), 16 << 10);
    output_.clear();
    AppendHead(response, keep_alive, output_);
    output_.append(body.substr(0, first));
    bool sent = co_await Send(output_);
    for (size_t at = first; sent && at < body.size(); at += kStride) {
      sent = co_await Send(body.substr(at, kStride));
    }
    co_return sent;
  }

  Task<bool> Receive(size_t room) {
    const asio::mutable_buffer buffer = input_.prepare(room);
    std::tuple<ErrorCode, size_t> result;
    if (tls_) {
      result = co_await tls_->async_read_some(buffer, kResult);
    } else {
      result = co_await socket_.async_read_some(buffer, kResult);
    }
    input_.commit(std::get<size_t>(result));
    co_return !std::get<ErrorCode>(result);
  }

  Task<bool> Send(std::string_view bytes) {
    Allow(shared_.timeout);
    std::tuple<ErrorCode, size_t> result;
    if (tls_) {
      result = co_await asio::async_write(*tls_, asio::buffer(bytes), kResult);
    } else {
      result = co_await asio::async_write(socket_, asio::buffer(bytes), kResult);
    }
    co_return !std::get<ErrorCode>(result);
  }

  // Closing with input unread would reset the connection, and the client could miss the reply.
  Task<void> Linger() {
    if (idle_) co_return;
    Allow(kLingerTime);
    ErrorCode error;
    if (tls_) std::tie(error) = co_await tls_->async_shutdown(kResult);
    tls_.reset();
    socket_.shutdown(Socket::shutdown_send, error);
    while (co_await Receive(64 << 10)) input_.clear();
  }

  Socket socket_;
  Shared& shared_;
  std::optional<asio::ssl::stream<Socket&>> tls_;
  Clock::time_point deadline_ = Clock::time_point::max();
  bool idle_ = true;  // no byte of a request has come
  boost::beast::flat_buffer input_;
  std::string output_;
  Request request_;
  size_t held_bytes_ = 0;  // its part of Shared::body_bytes
};

}  // namespace weir::server
