// FF1 for card and account numbers: values of one length, up to 16 digits, and nothing else.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "guard/column.h"
#include "guard/ff1.h"
#include "guard/key.h"

namespace weir {

// The instructions for the work between AES calls. All give the same tokens.
enum class VectorPath { kPortable, kAvx2, kAvx512 };

// Those that this processor has, the fastest last.
std::vector<VectorPath> AvailableVectorPaths();

// Whether each value is `length` digits, and each NULL empty.
bool AreAllDigits(const ColumnView& values, size_t length);

// Used by one thread at a time.
class Ff1Digits {
 public:
  static constexpr size_t kShortest = 2;
  static constexpr size_t kLongest = 16;

  static Result<Ff1Digits> Make(const Key& key, std::string_view tweak,
                                VectorPath path = AvailableVectorPaths().back());
  Ff1Digits(Ff1Digits&&) noexcept;
  ~Ff1Digits();

  // `text` is values of `length` digits, one after another. Each is replaced by its result.
  Status Run(CipherDirection direction, size_t length, std::span<char> text);

 private:
  class Engine;
  explicit Ff1Digits(std::unique_ptr<Engine> engine);

  std::unique_ptr<Engine> engine_;
};

}  // namespace weir
