// ParseJson, on nlohmann's event parser.
#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/json_builder.h"
#include "base/json_scan.h"

namespace weir {
namespace {

// The parser tells its position only on errors, so its iterator counts the lines instead.
struct LineCountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *position; }
  bool operator==(const LineCountingIterator& other) const { return position == other.position; }

  // A newline counts once the byte after it is read: the parser looks one past a number.
  LineCountingIterator& operator++() {
    *line += after_newline ? 1 : 0;
    after_newline = *position++ == '\n';
    return *this;
  }

  const char* position;
  int* line;
  bool after_newline = false;
};

class Events final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Result<Json> Parse(std::string_view text, JsonOptions options) && {
    const LineCountingIterator begin{std::to_address(text.begin()), &line_};
    const LineCountingIterator end{std::to_address(text.end()), &line_};
    nlohmann::json::sax_parse(begin, end, this, nlohmann::json::input_format_t::json,
                              /*strict=*/true, options.allow_comments);
    WEIR_RETURN_IF_ERROR(status_);
    return std::move(builder_).Finish();
  }

  bool null() override { return Add({}); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override { return Add(value); }
  bool number_float(double, const std::string& text) override { return Add(Json::Number(text)); }
  bool string(std::string& text) override { return Add(text); }
  bool binary(binary_t&) override { return false; }
  bool start_object(size_t) override { return Open(Json::Object()); }
  bool start_array(size_t) override { return Open(Json::Array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& key) override {
    builder_.Key(key);
    return true;
  }

  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) override {
    // Of the library's message, keep the cause and drop the input that it quotes.
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    const size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    status_ = Invalid("line {}: not valid JSON: {}", line_, cause);
    return false;
  }

 private:
  bool Add(Json value) {
    value.set_line(line_);
    builder_.Add(std::move(value));
    return true;
  }

  bool Open(Json container) {
    container.set_line(line_);
    status_ = builder_.Open(std::move(container));
    return status_.has_value();
  }

  bool Close() {
    status_ = builder_.Close().transform([this](Json done) { builder_.Add(std::move(done)); });
    return status_.has_value();
  }

  JsonBuilder builder_;
  Status status_;
  int line_ = 1;
};

}  // namespace

Result<Json> ParseJson(std::string_view text, JsonOptions options) {
  if (std::optional<Json> plain = ScanPlainJson(text)) return *std::move(plain);
  // The library would take a NUL for the end of the input.
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    return Invalid("line {}: not valid JSON: a NUL byte; save the file as UTF-8",
                   1 + std::ranges::count(text.substr(0, nul), '\n'));
  }
  return Events().Parse(text, options);
}

}  // namespace weir
