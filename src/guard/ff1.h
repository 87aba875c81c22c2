// FF1 of NIST SP 800-38G, over batches. Names such as n, u, v, b, d, P and Q are the standard's.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/result.h"
#include "guard/key.h"

namespace weir {

enum class CipherDirection { kEncrypt, kDecrypt };

struct Ff1Row {
  std::span<uint16_t> numerals;  // two or more, each below the radix; replaced by the result
  std::string_view tweak;
};

// Used by one thread at a time. The smallest safe domain is the caller's to enforce.
class Ff1 {
 public:
  // `radix` is from 2 to 65,536.
  static Result<Ff1> Make(const Key& key, uint32_t radix);

  Ff1(Ff1&&) noexcept;
  ~Ff1();

  // Rows may differ in length and in tweak.
  Status Run(CipherDirection direction, std::span<const Ff1Row> rows);

 private:
  class Engine;
  explicit Ff1(std::unique_ptr<Engine> engine);

  std::unique_ptr<Engine> engine_;
};

}  // namespace weir
