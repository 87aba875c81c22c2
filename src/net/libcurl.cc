#include "net/libcurl.h"

#include <algorithm>

#include "io/shared_library.h"

namespace weir::net {
namespace {

Result<Libcurl> Load() {
  WEIR_ASSIGN_OR_RETURN(const auto library, SharedLibrary::Load("libcurl.so.4"));
  Libcurl curl;
#define WEIR_FIND(name) WEIR_RETURN_IF_ERROR(library.Find("curl_" #name, curl.name));
  WEIR_CURL_FUNCTIONS(WEIR_FIND)
#undef WEIR_FIND
  const CURLcode code = curl.global_init(CURL_GLOBAL_DEFAULT);
  if (code == CURLE_OK) return curl;
  return Fail(ErrorKind::kIo, "libcurl cannot start: {}", curl.easy_strerror(code));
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
  if (const std::string system = SystemAuthorities(); !system.empty()) {
    Set(CURLOPT_PROXY_CAINFO, system.c_str());
  }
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

}  // namespace weir::net
