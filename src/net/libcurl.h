// libcurl, for this folder's .cc files alone. It is loaded at its first use, because it and its
// dozen libraries take longer to load than most commands take to run.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "net/connection.h"

namespace weir::net {

// clang-format off
#define WEIR_CURL_FUNCTIONS(EACH)                                                         \
  EACH(global_init) EACH(easy_init) EACH(easy_reset) EACH(easy_setopt) EACH(easy_perform) \
  EACH(easy_getinfo) EACH(easy_strerror) EACH(easy_cleanup) EACH(slist_append)            \
  EACH(slist_free_all) EACH(url) EACH(url_set) EACH(url_get) EACH(url_strerror)           \
  EACH(url_cleanup) EACH(free) EACH(easy_send) EACH(easy_recv)
// clang-format on

struct Libcurl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here.
#define WEIR_DECLARE(name) decltype(&curl_##name) name = nullptr;
  WEIR_CURL_FUNCTIONS(WEIR_DECLARE)
#undef WEIR_DECLARE
};

// Safe from any thread.
Result<const Libcurl*> LoadLibcurl();

// One transfer after another, over connections that stay open in between.
class Transfer {
 public:
  static Result<std::unique_ptr<Transfer>> Make(ConnectionOptions options);
  Transfer(const Libcurl& curl, ConnectionOptions options);

  // Forgets the last transfer's options. `protocols` are all that the next may speak.
  void Start(const std::string& url, const char* protocols);
  template <typename T>
  void Set(CURLoption option, T value) {
    if (refusal_ == CURLE_OK) refusal_ = curl_.easy_setopt(handle_.get(), option, value);
  }
  // At most once for each transfer.
  void SetList(CURLoption option, std::span<const std::string> items);

  // Does nothing if an option was refused: it may be one that keeps the transfer safe.
  CURLcode Run();
  template <typename T>
  T Get(CURLINFO info) const {
    T value{};
    curl_.easy_getinfo(handle_.get(), info, &value);
    return value;
  }

  // After a Run with CURLOPT_CONNECT_ONLY. Neither waits.
  CURLcode SendBytes(std::string_view bytes, size_t& sent) {
    return curl_.easy_send(handle_.get(), bytes.data(), bytes.size(), &sent);
  }
  CURLcode ReceiveBytes(std::span<char> room, size_t& received) {
    return curl_.easy_recv(handle_.get(), room.data(), room.size(), &received);
  }

  // Why Run failed. It names the host only if the options allow that.
  std::string Explain(CURLcode code) const;

 private:
  const Libcurl& curl_;
  ConnectionOptions options_;
  CURLcode refusal_ = CURLE_OK;
  std::array<char, CURL_ERROR_SIZE> details_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> list_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_;  // last: it points to the others
};

// Whether the request cannot have reached the server, and a later one might.
bool NeverArrived(CURLcode code);

}  // namespace weir::net
