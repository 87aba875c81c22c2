// The four protections. Their tokens are a stored format: they never change between releases.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "contract/protection.h"
#include "guard/column.h"
#include "guard/ff1.h"
#include "guard/key.h"

namespace weir {

struct Tokens {
  TextColumn text;             // the empty string for a NULL and for a value that failed
  std::vector<size_t> failed;  // the indexes of values that have no token, or tokens of no value

  void Clear() {
    text.Clear();
    failed.clear();
  }
};

// Used by one thread at a time.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // Replaces `out`. Only a method that IsReversible decrypts.
  virtual Status Run(CipherDirection direction, const ColumnView& values, Tokens& out) = 0;
};

// `key` is null for mask, and need not outlive the call.
Result<std::unique_ptr<Tokenizer>> MakeTokenizer(const Protection& protection, const Key* key);

// Why Tokenizer::Run failed `value`, without quoting it.
std::string ExplainFailure(const Protection& protection, std::string_view value);

// A column's `weir.protect`: equal for two protections and keys exactly if their tokens are.
Result<std::string> Stamp(const Protection& protection, const Key* key);

}  // namespace weir
