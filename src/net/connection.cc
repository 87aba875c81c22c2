#include "net/connection.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <thread>

namespace weir::net {

bool AwaitRetry(const ConnectionOptions& options, int failures, std::chrono::milliseconds asked) {
  if (failures >= options.attempts || asked > options.longest_wait) return false;
  const auto doubled = std::min(options.first_wait * (int64_t{1} << std::min(failures - 1, 20)),
                                options.longest_wait);
  // Clients that failed together must not return together.
  const auto jittered = doubled * (500 + static_cast<int>(std::random_device()() % 501)) / 1000;
  std::this_thread::sleep_for(std::max(jittered, asked));
  return true;
}

// A library's own default is a path on the machine that built it.
std::string SystemAuthorities() {
  if (const char* chosen = std::getenv("SSL_CERT_FILE"); chosen != nullptr && *chosen != '\0') {
    return chosen;
  }
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(file, R_OK) == 0) return file;
  }
  return "";
}

}  // namespace weir::net
