#pragma once

#include <memory>
#include <string_view>

#include "base/result.h"

namespace weir {

// An ECMA-262 regular expression over code points. Used by one thread at a time.
class Pattern {
 public:
  static Result<Pattern> Compile(std::string_view source);

  Pattern(Pattern&&) noexcept;
  ~Pattern();

  // Whether it matches anywhere in `text`. False also if `text` is not UTF-8, or if matching it
  // takes too many steps: one value must not stall a job.
  bool Search(std::string_view text);

 private:
  struct Compiled;
  explicit Pattern(std::unique_ptr<Compiled> compiled);

  std::unique_ptr<Compiled> compiled_;
};

}  // namespace weir
