#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "contract/protection.h"
#include "guard/tokenizer.h"

namespace weir {

// Which characters of a value FF1 encrypts. Needs no key.
class Ff1Layout {
 public:
  enum class Fit { kFits, kForeignCharacter, kTooShort };

  explicit Ff1Layout(const Protection& protection);

  uint32_t radix() const { return symbols_.size(); }
  // The fewest characters of the alphabet that a value needs, the kept ones included.
  size_t shortest() const { return shortest_; }

  Fit Judge(std::string_view value) const;

  // Writes the numerals of a value, at most one for each byte. Returns how many, or 0 if the value
  // does not fit.
  size_t Read(std::string_view value, uint16_t* numerals) const;
  // Appends a value that fits, with `numerals` in place of its own.
  void Write(std::string_view value, const uint16_t* numerals, std::string& out) const;
  void Spell(std::span<const uint16_t> numerals, std::string& out) const;

 private:
  static constexpr int32_t kStays = -1;
  static constexpr int32_t kForeign = -2;

  struct Symbol {
    std::array<char, 4> bytes;
    size_t size;
  };

  // Removes the first character of `text`. Returns its numeral, kStays or kForeign.
  int32_t Take(std::string_view& text) const;

  std::vector<Symbol> symbols_;
  std::array<int32_t, 128> ascii_{};
  std::map<std::string, int32_t, std::less<>> beyond_ascii_;
  size_t shortest_ = 0;
};

Result<std::unique_ptr<Tokenizer>> MakeFf1Tokenizer(const Protection& protection, const Key& key);

}  // namespace weir
