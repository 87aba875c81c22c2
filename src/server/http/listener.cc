#include "server/http/listener.h"

#include <sys/resource.h>

#include <boost/asio/detached.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <list>
#include <thread>

#include "server/http/connection.h"

namespace weir::server {
namespace {

using Acceptor = asio::basic_socket_acceptor<asio::ip::tcp, Executor>;

constexpr auto kResult = asio::as_tuple(asio::deferred);
constexpr std::chrono::milliseconds kSweepInterval{250};

Result<asio::ip::address> ParseAddress(const std::string& host) {
  ErrorCode error;
  auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  if (error) return Invalid("'{}' is neither an IP address nor localhost", host);
  return address;
}

Result<asio::ssl::context> MakeTls(const ListenerOptions& options) {
  asio::ssl::context tls(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(tls.native_handle(), SSL_OP_NO_RENEGOTIATION);
  // Else OpenSSL asks the terminal for the passphrase of an encrypted key.
  SSL_CTX_set_default_passwd_cb(tls.native_handle(), [](char*, int, int, void*) { return 0; });
  ErrorCode error;
  tls.use_certificate_chain_file(options.certificate_file, error);
  if (error) {
    return Invalid("{}: cannot be read as a certificate in PEM: {}", options.certificate_file,
                   error.message());
  }
  tls.use_private_key_file(options.key_file, asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(tls.native_handle()) != 1) {
    return Invalid("{}: not the certificate's key, unencrypted and in PEM{}", options.key_file,
                   error ? ": " + error.message() : "");
  }
  return tls;
}

// As many of `wanted` as leave the store some file descriptors.
int64_t MakeRoomForConnections(int64_t wanted) {
  constexpr int64_t kReserve = 256;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, wanted + kReserve));
  setrlimit(RLIMIT_NOFILE, &limit);
  getrlimit(RLIMIT_NOFILE, &limit);
  const auto files = static_cast<int64_t>(std::min<rlim_t>(limit.rlim_cur, wanted + kReserve));
  return std::min(wanted, std::max(files - kReserve, files / 2));
}

// A thread and its connections, which no other thread touches.
struct Loop {
  std::list<Connection> connections;
  asio::io_context context{1};
  asio::steady_timer sweep{context};
};

class AsioListener : public Listener {
 public:
  Status Open(const ListenerOptions& options) {
    WEIR_ASSIGN_OR_RETURN(const asio::ip::address address, ParseAddress(options.host));
    if (!options.certificate_file.empty()) {
      WEIR_ASSIGN_OR_RETURN(shared_.tls, MakeTls(options));
    }
    shared_.timeout = std::chrono::seconds(options.limits.timeout_seconds);
    max_connections_ = MakeRoomForConnections(options.limits.connections);
    const asio::ip::tcp::endpoint endpoint(address, options.port);
    ErrorCode error;
    acceptor_.open(endpoint.protocol(), error);
    if (!error) acceptor_.set_option(Acceptor::reuse_address(true), error);
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(Acceptor::max_listen_connections, error);
    if (!error) return {};
    return Fail(ErrorKind::kIo, "cannot listen on {} port {}: {}", options.host, options.port,
                error.message());
  }

  std::string url() const override {
    const asio::ip::tcp::endpoint endpoint = acceptor_.local_endpoint();
    const std::string host = endpoint.address().to_string();
    return Format("{}://{}:{}", shared_.tls ? "https" : "http",
                  endpoint.address().is_v6() ? Format("[{}]", host) : host, endpoint.port());
  }

  int64_t open_connections() const override { return open_; }
  bool is_stopping() const override { return shared_.stopping; }

  void Run(Service& service) override {
    shared_.service = &service;
    std::signal(SIGPIPE, SIG_IGN);
    signals_.async_wait([this](ErrorCode /*error*/, int /*signal*/) { Stop(); });
    asio::co_spawn(acceptor_.get_executor(), Accept(), asio::detached);
    std::vector<std::jthread> threads;
    for (Loop& loop : loops_) {
      asio::co_spawn(loop.context.get_executor(), Sweep(loop), asio::detached);
      threads.emplace_back([&loop] { loop.context.run(); });
    }
    threads.clear();
    for (auto* pool : {&shared_.admitters, &shared_.readers, &shared_.writers}) pool->join();
  }

 private:
  void Stop() {
    shared_.stopping = true;
    ErrorCode ignored;
    acceptor_.close(ignored);
    signals_.clear(ignored);
    for (Loop& loop : loops_) asio::post(loop.context, [&loop] { loop.sweep.cancel(); });
  }

  Task<void> Accept() {
    asio::steady_timer pause(acceptor_.get_executor());
    for (size_t turn = 0; acceptor_.is_open(); ++turn) {
      Loop& loop = loops_[turn % loops_.size()];
      Socket socket(loop.context.get_executor());
      // Over the limit, clients wait in the kernel's queue.
      ErrorCode error = asio::error::no_descriptors;
      if (open_ < max_connections_)
        std::tie(error) = co_await acceptor_.async_accept(socket, kResult);
      if (!error) {
        ++open_;
        asio::co_spawn(loop.context.get_executor(), Serve(loop, std::move(socket)), asio::detached);
      } else if (acceptor_.is_open()) {
        pause.expires_after(std::chrono::milliseconds(20));
        co_await pause.async_wait(kResult);
      }
    }
    accepting_ = false;
  }

  Task<void> Serve(Loop& loop, Socket socket) {
    const auto connection =
        loop.connections.emplace(loop.connections.end(), std::move(socket), shared_);
    try {
      co_await connection->Serve();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "weir: a connection failed: %s\n", error.what());
    }
    loop.connections.erase(connection);
    --open_;
  }

  // Also keeps the loop running for as long as there is or may be a connection.
  Task<void> Sweep(Loop& loop) {
    while (accepting_ || open_ > 0) {
      loop.sweep.expires_after(shared_.stopping ? kSweepInterval / 50 : kSweepInterval);
      co_await loop.sweep.async_wait(kResult);
      const Clock::time_point now = Clock::now();
      for (Connection& connection : loop.connections) connection.CloseIfOverdue(now);
    }
  }

  Shared shared_;
  std::vector<Loop> loops_ =
      std::vector<Loop>(std::clamp(std::thread::hardware_concurrency(), 1U, 4U));
  Acceptor acceptor_{loops_.front().context.get_executor()};
  asio::signal_set signals_{loops_.front().context, SIGTERM, SIGINT};
  int64_t max_connections_ = 0;
  std::atomic<int64_t> open_ = 0;
  std::atomic<bool> accepting_ = true;
};

}  // namespace

Result<bool> IsLoopback(const std::string& host) {
  WEIR_ASSIGN_OR_RETURN(const asio::ip::address address, ParseAddress(host));
  return address.is_loopback();
}

Result<std::unique_ptr<Listener>> Listener::Bind(const ListenerOptions& options) {
  auto listener = std::make_unique<AsioListener>();
  WEIR_RETURN_IF_ERROR(listener->Open(options));
  return listener;
}

}  // namespace weir::server
