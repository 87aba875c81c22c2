#pragma once

#include <chrono>
#include <string>

namespace weir::net {

// TLS is always verified. Proxies come from `https_proxy`, `http_proxy` and `no_proxy`.
struct ConnectionOptions {
  std::string ca_file;  // PEM, in place of $SSL_CERT_FILE or the system's authorities
  std::chrono::milliseconds connect_timeout{10'000};
  std::chrono::milliseconds timeout{60'000};  // of each try, from start to end
  int attempts = 4;
  std::chrono::milliseconds first_wait{250};       // doubled after each failure
  std::chrono::milliseconds longest_wait{30'000};  // a server that asks for more gets no retry
  // Errors name the scheme, host and port, and never more of a URL. With this, not even those.
  bool host_is_secret = false;
};

// Sleeps before the next try, after `failures` of them. False, at once, if there is to be none.
bool AwaitRetry(const ConnectionOptions& options, int failures,
                std::chrono::milliseconds asked = {});

// The file of the authorities that are trusted unless a `ca_file` is given; empty if there is none.
std::string SystemAuthorities();

}  // namespace weir::net
