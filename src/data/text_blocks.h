// A text file as blocks of whole rows, in UTF-8.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "data/source.h"

namespace weir::data {

struct TextBlock {
  std::string text;  // ends in a line break
  int64_t first_line = 1;
};

// Fails at the first line that is not UTF-8.
Status CheckEncoding(const TextBlock& block);

// A line ends in LF, CRLF or CR.
int64_t CountLines(std::string_view text);
// Removes the first line from `text`, and returns it without its end.
std::string_view TakeLine(std::string_view& text);

// How many of the first bytes of `text` are whole rows.
using RowCutter = std::function<size_t(std::string_view text)>;
size_t WholeLines(std::string_view text);

class TextBlocks {
 public:
  // The first `skipped_lines` must lie in the block that WholeLines would cut first.
  TextBlocks(DataFile file, RowCutter cut, int64_t skipped_lines = 0);

  // Errors start with the line.
  Result<std::optional<TextBlock>> Next();

  // Turns the remaining blocks into parts. `decode`'s errors get the path in front.
  NextPart IntoParts(std::function<Result<Batch>(const TextBlock&)> decode) &&;

 private:
  Status ReadMore();

  DataFile file_;
  RowCutter cut_;
  int64_t skipped_lines_;
  int64_t size_;
  int64_t position_ = 0;
  std::string utf16_mark_;  // empty for UTF-8
  std::string pending_;
  int64_t line_ = 1;
};

}  // namespace weir::data
