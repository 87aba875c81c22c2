#include "guard/ff1_text.h"

#include <cstring>

#include "base/code_points.h"
#include "base/text.h"
#include "guard/ff1.h"
#include "guard/ff1_digits.h"

namespace weir {
namespace {

// SP 800-38G's floor: below it, tokens can be guessed by trying.
constexpr uint64_t kSmallestDomain = 1'000'000;

constexpr std::string_view kPunctuation = R"( !"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)";

class Ff1Tokenizer final : public Tokenizer {
 public:
  Ff1Tokenizer(Protection protection, Ff1Layout layout, Ff1 ff1, std::optional<Ff1Digits> digits)
      : protection_(std::move(protection)),
        layout_(std::move(layout)),
        ff1_(std::move(ff1)),
        digits_(std::move(digits)) {}

  Status Run(CipherDirection direction, const ColumnView& values, Tokens& out) override {
    out.Clear();
    if (const size_t length = CommonDigits(values))
      return RunDigits(direction, length, values, out);
    Split(values, out.failed);
    WEIR_RETURN_IF_ERROR(ff1_.Run(direction, rows_));
    for (size_t i = 0; i < values.size; ++i) {
      if (starts_[i] != nullptr) layout_.Write(values.text(i), starts_[i], out.text.bytes);
      WEIR_RETURN_IF_ERROR(out.text.EndValue());
    }
    return {};
  }

 private:
  // The length of the values, if they are all that Ff1Digits takes, and NULLs are empty; or else 0.
  size_t CommonDigits(const ColumnView& values) const {
    if (!digits_ || values.size == 0) return 0;
    size_t first = 0;
    while (first + 1 < values.size && values.is_null(first)) ++first;
    const std::string_view model = values.text(first);
    if (model.size() < layout_.shortest() || model.size() > Ff1Digits::kLongest ||
        !std::ranges::all_of(model, IsDigit)) {
      return 0;
    }
    return AreAllDigits(values, model.size()) ? model.size() : 0;
  }

  Status RunDigits(CipherDirection direction, size_t length, const ColumnView& values,
                   Tokens& out) {
    const int32_t start = values.offsets.front();
    out.text.bytes.assign(values.bytes.substr(start, values.offsets[values.size] - start));
    out.text.offsets.assign(values.offsets.begin(),
                            values.offsets.begin() + static_cast<ptrdiff_t>(values.size) + 1);
    if (start != 0) {
      for (int32_t& offset : out.text.offsets) offset -= start;
    }
    return digits_->Run(direction, length, out.text.bytes);
  }

  // Fills rows_ and starts_, which point into numerals_ and tweaks_.
  void Split(const ColumnView& values, std::vector<size_t>& failed) {
    const size_t kept = protection_.keep_first + protection_.keep_last;
    numerals_.resize(values.bytes.size());
    starts_.assign(values.size, nullptr);
    rows_.clear();
    uint16_t* next = numerals_.data();
    for (size_t i = 0; i < values.size; ++i) {
      if (values.is_null(i)) continue;
      const size_t count = layout_.Read(values.text(i), next);
      if (count == 0) {
        failed.push_back(i);
        continue;
      }
      starts_[i] = next;
      rows_.push_back({{next + protection_.keep_first, count - kept}, protection_.tweak});
      next += count;
    }
    if (kept > 0) AddKeptToTweaks();
  }

  void AddKeptToTweaks() {
    const size_t longest =
        protection_.tweak.size() + 4 * (protection_.keep_first + protection_.keep_last);
    tweaks_.clear();
    tweaks_.reserve(rows_.size() * longest);  // so that it does not move beneath the rows
    for (Ff1Row& row : rows_) {
      const size_t start = tweaks_.size();
      const uint16_t* hidden = row.numerals.data();
      tweaks_ += protection_.tweak;
      layout_.Spell({hidden - protection_.keep_first, hidden}, tweaks_);
      layout_.Spell({hidden + row.numerals.size(), protection_.keep_last}, tweaks_);
      row.tweak = std::string_view(tweaks_).substr(start);
    }
  }

  Protection protection_;
  Ff1Layout layout_;
  Ff1 ff1_;
  std::optional<Ff1Digits> digits_;  // if the protection allows it
  std::vector<uint16_t> numerals_;
  std::string tweaks_;
  std::vector<Ff1Row> rows_;
  std::vector<const uint16_t*> starts_;  // of each value's numerals; null if it gets no token
};

}  // namespace

Ff1Layout::Ff1Layout(const Protection& protection) {
  ascii_.fill(kForeign);
  for (const unsigned char c : kPunctuation) ascii_[c] = kStays;
  for (std::string_view rest = protection.alphabet; !rest.empty();) {
    const std::string_view character = FirstCodePoint(rest);
    rest.remove_prefix(character.size());
    (character.size() == 1 ? ascii_[character[0]] : beyond_ascii_[std::string(character)]) =
        static_cast<int32_t>(symbols_.size());
    Symbol& symbol = symbols_.emplace_back();
    symbol.size = character.copy(symbol.bytes.data(), symbol.bytes.size());
  }
  shortest_ = protection.keep_first + protection.keep_last;
  for (uint64_t domain = 1; domain < kSmallestDomain; domain *= radix()) ++shortest_;
}

[[gnu::always_inline]] inline int32_t Ff1Layout::Take(std::string_view& text) const {
  if (const auto byte = static_cast<unsigned char>(text[0]); byte < ascii_.size()) [[likely]] {
    text.remove_prefix(1);
    return ascii_[byte];
  }
  const std::string_view character = FirstCodePoint(text);
  text.remove_prefix(character.size());
  const auto found = beyond_ascii_.find(character);
  return found == beyond_ascii_.end() ? kForeign : found->second;
}

Ff1Layout::Fit Ff1Layout::Judge(std::string_view value) const {
  size_t count = 0;
  while (!value.empty()) {
    const int32_t numeral = Take(value);
    if (numeral == kForeign) return Fit::kForeignCharacter;
    count += numeral != kStays ? 1 : 0;
  }
  return count < shortest_ ? Fit::kTooShort : Fit::kFits;
}

size_t Ff1Layout::Read(std::string_view value, uint16_t* numerals) const {
  size_t count = 0;
  while (!value.empty()) {
    const int32_t numeral = Take(value);
    if (numeral == kForeign) return 0;
    if (numeral != kStays) numerals[count++] = numeral;
  }
  return count < shortest_ ? 0 : count;
}

void Ff1Layout::Write(std::string_view value, const uint16_t* numerals, std::string& out) const {
  const size_t start = out.size();
  // Room for every character to grow to four bytes, so that each is one fixed-size copy.
  out.resize_and_overwrite(start + 4 * value.size(), [&](char* buffer, size_t) {
    char* next = buffer + start;
    while (!value.empty()) {
      const char first = value[0];
      if (Take(value) == kStays) {
        *next++ = first;
      } else {
        const Symbol& symbol = symbols_[*numerals++];
        std::memcpy(next, symbol.bytes.data(), symbol.bytes.size());
        next += symbol.size;
      }
    }
    return next - buffer;
  });
}

void Ff1Layout::Spell(std::span<const uint16_t> numerals, std::string& out) const {
  for (const uint16_t numeral : numerals) {
    const Symbol& symbol = symbols_[numeral];
    for (size_t i = 0; i < symbol.size; ++i) out += symbol.bytes[i];
  }
}

Result<std::unique_ptr<Tokenizer>> MakeFf1Tokenizer(const Protection& protection, const Key& key) {
  Ff1Layout layout(protection);
  WEIR_ASSIGN_OR_RETURN(Ff1 ff1, Ff1::Make(key, layout.radix()));
  std::optional<Ff1Digits> digits;
  if (protection.alphabet == "0123456789" && protection.keep_first + protection.keep_last == 0) {
    WEIR_ASSIGN_OR_RETURN(Ff1Digits made, Ff1Digits::Make(key, protection.tweak));
    digits.emplace(std::move(made));
  }
  return std::make_unique<Ff1Tokenizer>(protection, std::move(layout), std::move(ff1),
                                        std::move(digits));
}

}  // namespace weir
