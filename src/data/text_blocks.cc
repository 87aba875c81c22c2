#include "data/text_blocks.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include <algorithm>

#include "base/text.h"
#include "data/or_throw.h"

namespace weir::data {
namespace {

constexpr int64_t kBlockBytes = 512 << 10;
constexpr size_t kMaxRowBytes = 8 << 20;

}  // namespace

Status CheckEncoding(const TextBlock& block) {
  const auto is_text = [](std::string_view text) { return IsUtf8(text) && !text.contains('\0'); };
  if (is_text(block.text)) return {};
  int64_t line = block.first_line;
  for (std::string_view rest = block.text; is_text(TakeLine(rest));) ++line;
  return Invalid("line {}: not UTF-8, or a NUL byte; save the file as UTF-8 text", line);
}

int64_t CountLines(std::string_view text) {
  int64_t lines = 0;
  for (size_t at = 0; (at = text.find('\n', at)) != text.npos; ++at) ++lines;
  for (size_t at = 0; (at = text.find('\r', at)) != text.npos;) {
    if (!text.substr(++at).starts_with('\n')) ++lines;
  }
  return lines;
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line(
      text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

size_t WholeLines(std::string_view text) { return text.find_last_of("\r\n") + 1; }

TextBlocks::TextBlocks(DataFile file, RowCutter cut, int64_t skipped_lines)
    : file_(std::move(file)),
      cut_(std::move(cut)),
      skipped_lines_(skipped_lines),
      size_(OrThrow(file_.bytes->GetSize())) {
  const std::string start =
      OrThrow(file_.bytes->ReadAt(0, std::min<int64_t>(3, size_)))->ToString();
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    utf16_mark_ = start.substr(0, 2);
  }
  position_ = start == "\xef\xbb\xbf" ? 3 : std::ssize(utf16_mark_);
}

Status TextBlocks::ReadMore() {
  const int64_t wanted = std::min(kBlockBytes, size_ - position_);
  const auto buffer = OrThrow(file_.bytes->ReadAt(position_, wanted));
  if (buffer->size() < wanted) return Invalid("the file changed while it was read");
  auto bytes = static_cast<std::string_view>(*buffer);
  if (utf16_mark_.empty()) {
    pending_ += bytes;
  } else {
    // A surrogate pair must stay together.
    const size_t high_byte = bytes.size() - (utf16_mark_[0] == '\xff' ? 1 : 2);
    if (wanted == kBlockBytes && (bytes[high_byte] & 0xfc) == 0xd8) bytes.remove_suffix(2);
    WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(utf16_mark_ + std::string(bytes)));
    pending_ += text;
  }
  position_ += std::ssize(bytes);
  if (position_ == size_ && !pending_.ends_with('\n')) pending_ += '\n';

  std::string_view rest = pending_;
  for (; skipped_lines_ > 0 && WholeLines(rest) > 0; --skipped_lines_, ++line_) TakeLine(rest);
  pending_.erase(0, pending_.size() - rest.size());
  return {};
}

Result<std::optional<TextBlock>> TextBlocks::Next() {
  while (position_ < size_) {
    WEIR_RETURN_IF_ERROR(ReadMore());
    // A final CR may be half of a CRLF.
    const size_t whole = cut_({pending_.data(), pending_.size() - pending_.ends_with('\r')});
    if (whole > 0) {
      TextBlock block{pending_.substr(0, whole), line_};
      pending_.erase(0, whole);
      line_ += CountLines(block.text);
      return block;
    }
    if (pending_.size() > kMaxRowBytes) {
      return Fail(ErrorKind::kLimit,
                  "line {}: the row is beyond the limit of {} MiB, or a quote is never closed",
                  line_, kMaxRowBytes >> 20);
    }
  }
  if (!pending_.empty()) return Invalid("line {}: a quote is never closed", line_);
  return std::nullopt;
}

NextPart TextBlocks::IntoParts(std::function<Result<Batch>(const TextBlock&)> decode) && {
  return [blocks = std::move(*this),
          decode = std::move(decode)]() mutable -> Result<std::optional<Part>> {
    const std::string path = blocks.file_.path.string();
    WEIR_ASSIGN_OR_RETURN(std::optional<TextBlock> next, In(path, blocks.Next()));
    if (!next) return std::nullopt;
    return Part{static_cast<double>(blocks.position_) / static_cast<double>(blocks.size_),
                [decode, path, block = *std::move(next)](const BatchVisitor& visit) -> Status {
                  WEIR_RETURN_IF_ERROR(In(path, CheckEncoding(block)));
                  WEIR_ASSIGN_OR_RETURN(const Batch batch, In(path, decode(block)));
                  return batch.rows ? visit(batch) : Status();
                }};
  };
}

}  // namespace weir::data
