#include "net/libcurl.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <thread>

namespace weir::net {
namespace {

Result<Libcurl> Load() {
  const auto failed = [] {
    return Fail(ErrorKind::kIo, "libcurl cannot be loaded: {}", dlerror());
  };
  void* library = dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return failed();
  Libcurl curl;
#define WEIR_FIND(name)                                                             \
  curl.name = reinterpret_cast<decltype(curl.name)>(dlsym(library, "curl_" #name)); \
  if (curl.name == nullptr) return failed();
  WEIR_CURL_FUNCTIONS(WEIR_FIND)
#undef WEIR_FIND
  const CURLcode code = curl.global_init(CURL_GLOBAL_DEFAULT);
  if (code == CURLE_OK) return curl;
  return Fail(ErrorKind::kIo, "libcurl cannot start: {}", curl.easy_strerror(code));
}

// libcurl's own default is a path on the machine that built it.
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

}  // namespace

Result<const Libcurl*> LoadLibcurl() {
  static const Result<Libcurl> kLoaded = Load();
  return kLoaded.transform([](const Libcurl& curl) { return &curl; });
}

Result<std::unique_ptr<Transfer>> Transfer::Make(ConnectionOptions options) {
  WEIR_ASSIGN_OR_RETURN(const Libcurl* curl, LoadLibcurl());
  if (options.ca_file.empty()) {
    options.ca_file = SystemAuthorities();
  } else if (access(options.ca_file.c_str(), R_OK) != 0) {
    const Error error{ErrorKind::kNotFound, "the CA file cannot be read"};
    return std::unexpected(options.host_is_secret ? error : error.In(options.ca_file));
  }
  auto transfer = std::make_unique<Transfer>(*curl, std::move(options));
  if (!transfer->handle_) return Fail(ErrorKind::kIo, "no memory for a connection");
  return transfer;
}

Transfer::Transfer(const Libcurl& curl, ConnectionOptions options)
    : curl_(curl),
      options_(std::move(options)),
      list_(nullptr, curl.slist_free_all),
      handle_(curl.easy_init(), curl.easy_cleanup) {}

void Transfer::Start(const std::string& url, const char* protocols) {
  curl_.easy_reset(handle_.get());
  list_.reset();
  refusal_ = CURLE_OK;
  details_[0] = '\0';
  Set(CURLOPT_PROTOCOLS_STR, protocols);
  Set(CURLOPT_URL, url.c_str());
  Set(CURLOPT_ERRORBUFFER, details_.data());
  Set(CURLOPT_NOSIGNAL, 1L);
  Set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(options_.connect_timeout.count()));
  Set(CURLOPT_TIMEOUT_MS, static_cast<long>(options_.timeout.count()));
  Set(CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
  if (options_.ca_file.empty()) return;
  Set(CURLOPT_CAINFO, options_.ca_file.c_str());
  Set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
}

void Transfer::SetList(CURLoption option, std::span<const std::string> items) {
  for (const std::string& item : items) {
    curl_slist* longer = curl_.slist_append(list_.get(), item.c_str());
    if (longer == nullptr) refusal_ = CURLE_OUT_OF_MEMORY;
    if (!list_) list_.reset(longer);
  }
  Set(option, list_.get());
}

CURLcode Transfer::Run() {
  return refusal_ != CURLE_OK ? refusal_ : curl_.easy_perform(handle_.get());
}

std::string Transfer::Explain(CURLcode code) const {
  // Details of other failures can quote what the server said, and so what it was sent.
  const bool is_safe = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CONNECT_ERROR ||
                       code == CURLE_OPERATION_TIMEDOUT || code == CURLE_SSL_CACERT_BADFILE;
  if (is_safe && !options_.host_is_secret && details_[0] != '\0') return details_.data();
  return curl_.easy_strerror(code);
}

bool NeverArrived(CURLcode code) {
  return code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY ||
         code == CURLE_COULDNT_CONNECT;
}

bool AwaitRetry(const ConnectionOptions& options, int failures, std::chrono::milliseconds asked) {
  if (failures >= options.attempts || asked > options.longest_wait) return false;
  const auto doubled = std::min(options.first_wait * (int64_t{1} << std::min(failures - 1, 20)),
                                options.longest_wait);
  // Clients that failed together must not return together.
  const auto jittered = doubled * (500 + static_cast<int>(std::random_device()() % 501)) / 1000;
  std::this_thread::sleep_for(std::max(jittered, asked));
  return true;
}

}  // namespace weir::net
