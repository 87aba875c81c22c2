#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "guard/tokenizer.h"

namespace weir::hub {

struct Lines {
  std::string text;            // a line for each line of the input
  std::vector<size_t> broken;  // the input lines whose value itself holds a line break
};

// Turns values into tokens, or tokens back into values, one to a line.
class LineTokenizer {
 public:
  // `protect` is as in a contract. Finds the key, so that no one types values in vain.
  static Result<LineTokenizer> Make(const Json& protect, CipherDirection direction);

  // `input` is a file as saved. All or nothing: an error names the line, and never its value.
  Result<Lines> Run(std::string_view input);

 private:
  Status RunBatch(const TextColumn& batch, size_t first_line, Lines& out);

  Protection protection_;
  CipherDirection direction_ = CipherDirection::kEncrypt;
  std::unique_ptr<Tokenizer> tokenizer_;
  Tokens tokens_;
};

}  // namespace weir::hub
