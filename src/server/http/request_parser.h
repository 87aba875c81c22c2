// Beast's parser, filling a Request directly. For listener.cc alone, as is connection.h: Beast and
// Asio are slow to compile.
#pragma once

#include <boost/beast/http/basic_parser.hpp>

#include "base/text.h"
#include "server/http/message.h"

namespace weir::server {

inline constexpr uint32_t kMaxHeadBytes = 64 << 10;  // a JWT may list many groups

// For one request.
class RequestParser : public boost::beast::http::basic_parser<true> {
 public:
  explicit RequestParser(Request& request) : request_(request) {
    header_limit(kMaxHeadBytes);
    body_limit(kMaxRequestBytes);
  }

  bool wants_head_only() const { return head_only_; }

 private:
  using Code = boost::system::error_code;
  using Field = boost::beast::http::field;
  using Length = boost::optional<uint64_t>;
  using Text = boost::beast::string_view;

  void on_request_impl(boost::beast::http::verb verb, Text method, Text target, int /*version*/,
                       Code& /*error*/) override {
    head_only_ = verb == boost::beast::http::verb::head;
    request_.method = head_only_ ? "GET" : std::string_view(method);
    request_.target = std::string_view(target);
  }
  void on_field_impl(Field /*field*/, Text name, Text value, Code& /*error*/) override {
    request_.headers.push_back({ToLower(name), value});
  }
  size_t on_body_impl(Text bytes, Code& /*error*/) override {
    request_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  size_t on_chunk_body_impl(uint64_t /*left*/, Text bytes, Code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int /*status*/, Text /*reason*/, int /*version*/, Code&) override {}
  void on_trailer_field_impl(Field /*field*/, Text /*name*/, Text /*value*/, Code&) override {}
  void on_header_impl(Code& /*error*/) override {}
  void on_body_init_impl(const Length& /*length*/, Code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/, Code& /*error*/) override {}
  void on_finish_impl(Code& /*error*/) override {}

  Request& request_;
  bool head_only_ = false;
};

}  // namespace weir::server
