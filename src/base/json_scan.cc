// The libraries that are this fast tell no value's line, or are shared objects, which the Spark
// kernel cannot load. This one stays small by judging nothing: it takes a text or passes it on.
#include "base/json_scan.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/limits.h"
#include "base/text.h"

namespace weir {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint64_t EachByte(unsigned char byte) { return 0x0101010101010101ULL * byte; }

bool IsOrdinary(char c) { return c != '"' && c != '\\' && static_cast<signed char>(c) >= ' '; }

// Its lowest bit lies in the first byte of `word` that is not ordinary.
uint64_t UnordinaryBytes(uint64_t word) {
  return (((word ^ EachByte('"')) - EachByte(1)) | ((word ^ EachByte('\\')) - EachByte(1)) |
          (word - EachByte(' ')) | word) &
         EachByte(0x80);
}

bool HasRepeatedKey(const std::vector<Json::Member>& members) {
  if (members.size() > 12) {
    std::vector<std::string_view> keys;
    keys.reserve(members.size());
    for (const Json::Member& member : members) keys.emplace_back(member.key);
    std::ranges::sort(keys);
    return std::ranges::adjacent_find(keys) != keys.end();
  }
  for (size_t i = 1; i < members.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (members[i].key.size() == members[j].key.size() &&
          members[i].key[0] == members[j].key[0] && members[i].key == members[j].key) {
        return true;
      }
    }
  }
  return false;
}

class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : at_(std::to_address(text.begin())),
        end_(std::to_address(text.end())),
        // Room to spare saves allocations, but would multiply a huge document's memory.
        room_(text.size() < (1U << 20) ? 4 : 1) {}

  std::optional<Json> Document() && {
    Json root = Value(0);
    SkipSpace();
    if (gave_up_ || at_ != end_) return std::nullopt;
    return root;
  }

 private:
  // Stands for the next value, so that a container can build it in place instead of moving it.
  struct Next {
    Scanner& scanner;
    size_t depth;

    operator Json() const { return scanner.Value(depth); }
  };

  char Peek() const { return at_ != end_ ? *at_ : '\0'; }

  static uint64_t Word(const char* at) {
    uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
  }

  // With no text left, every loop ends.
  void GiveUp() {
    gave_up_ = true;
    at_ = end_;
  }

  std::string_view NoString() {
    GiveUp();
    return "";
  }

  void SkipSpace() {
    const char* at = at_;
    while (at != end_ && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
      if (*at++ != '\n') continue;
      ++line_;
      for (int spaces = 8; spaces == 8 && end_ - at >= 8; at += spaces) {
        spaces = std::countr_zero(Word(at) ^ EachByte(' ')) / 8;
      }
    }
    at_ = at;
  }

  bool Take(char c) {
    if (Peek() != c) SkipSpace();
    if (Peek() != c) return false;
    ++at_;
    return true;
  }

  void Expect(char c) {
    if (!Take(c)) GiveUp();
  }

  Json Value(size_t depth) {
    SkipSpace();
    const int line = line_;
    Json value = Peek() == '"'   ? Json(String())
                 : Peek() == '{' ? Object(depth)
                 : Peek() == '[' ? Array(depth)
                                 : Literal();
    value.set_line(line);
    return value;
  }

  // Whether the container that starts here has any content.
  bool Open(size_t depth, char closer) {
    ++at_;
    if (depth == kMaxDocumentNesting) GiveUp();
    return !gave_up_ && !Take(closer);
  }

  Json Object(size_t depth) {
    if (!Open(depth, '}')) return Json::Object();
    std::vector<Json::Member> members;
    members.reserve(room_);
    do {
      SkipSpace();
      std::string key(String());
      Expect(':');
      members.emplace_back(std::move(key), Next{*this, depth + 1});
    } while (Take(','));
    Expect('}');
    if (HasRepeatedKey(members)) GiveUp();
    return Json::Object(std::move(members));
  }

  Json Array(size_t depth) {
    if (!Open(depth, ']')) return Json::Array();
    std::vector<Json> items;
    items.reserve(room_);
    do {
      items.push_back(Value(depth + 1));
    } while (Take(','));
    Expect(']');
    return Json::Array(std::move(items));
  }

  std::string_view Ordinary() {
    const char* at = at_;
    uint64_t stop = 0;
    while (end_ - at >= 8 && (stop = UnordinaryBytes(Word(at))) == 0) at += 8;
    at = stop != 0 ? at + std::countr_zero(stop) / 8 : std::find_if_not(at, end_, IsOrdinary);
    return {std::exchange(at_, at), at};
  }

  // Valid until the next call.
  std::string_view String() {
    Expect('"');
    const std::string_view start = Ordinary();
    if (Peek() != '"') return RestOfString(start);
    ++at_;
    return start;
  }

  std::string_view RestOfString(std::string_view start) {
    constexpr std::string_view kEscapes = "\"\\/bfnrt";
    constexpr std::string_view kEscaped = "\"\\/\b\f\n\r\t";
    unescaped_ = start;
    bool is_ascii = true;
    while (Peek() == '\\' || (Peek() & 0x80) != 0) {
      char c = *at_++;
      is_ascii = is_ascii && c == '\\';
      if (c == '\\') {
        if (!kEscapes.contains(Peek())) return NoString();
        c = kEscaped[kEscapes.find(*at_++)];
      }
      unescaped_.append(1, c).append(Ordinary());
    }
    if (Peek() != '"' || (!is_ascii && !IsUtf8(unescaped_))) return NoString();
    ++at_;
    return unescaped_;
  }

  bool TakeWord(std::string_view word) {
    if (!std::string_view(at_, end_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  bool TakeDigits() {
    const char* start = at_;
    at_ = std::find_if_not(at_, end_, IsDigit);
    return at_ != start;
  }

  Json Literal() {
    if (TakeWord("null")) return {};
    if (TakeWord("true")) return true;
    if (TakeWord("false")) return false;
    const char* start = at_;
    TakeWord("-");
    const bool is_number = (TakeWord("0") || TakeDigits()) && (!TakeWord(".") || TakeDigits());
    const std::string_view digits(start, at_);
    // The library drops the sign of a zero, and refuses what overflows a double.
    if (!is_number || digits == "-0" || digits.size() > 300) GiveUp();
    return Json::Number(std::string(digits));
  }

  const char* at_;
  const char* end_;
  size_t room_;
  int line_ = 1;
  bool gave_up_ = false;
  std::string unescaped_;
};

}  // namespace

std::optional<Json> ScanPlainJson(std::string_view text) { return Scanner(text).Document(); }

}  // namespace weir
