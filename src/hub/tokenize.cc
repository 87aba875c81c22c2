#include "hub/tokenize.h"

#include "base/text.h"
#include "keys/key_ring.h"

namespace weir::hub {
namespace {

constexpr size_t kBatchLines = 4096;

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string_view WithoutFinalEmptyLines(std::string_view text) {
  const size_t last = text.find_last_not_of(" \t\r\n");
  return text.substr(0, text.find_first_of("\r\n", last));
}

}  // namespace

Result<LineTokenizer> LineTokenizer::Make(const Json& protect, CipherDirection direction) {
  LineTokenizer made;
  made.direction_ = direction;
  WEIR_ASSIGN_OR_RETURN(made.protection_, ReadProtection(protect));
  if (direction == CipherDirection::kDecrypt && !IsReversible(made.protection_.method)) {
    return Fail(ErrorKind::kUnsupported, "{} is one-way: only ff1 and siv tokens can be reversed",
                MethodName(made.protection_.method));
  }
  WEIR_ASSIGN_OR_RETURN(made.tokenizer_, KeyRing().TokenizerFor(made.protection_));
  return made;
}

Result<Lines> LineTokenizer::Run(std::string_view input) {
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(input));
  // Where the empty string has no result, empty lines at the end are only an editor's.
  const bool takes_empty =
      protection_.method != Method::kFf1 && direction_ == CipherDirection::kEncrypt;
  std::string_view rest = takes_empty ? std::string_view(text) : WithoutFinalEmptyLines(text);
  Lines out;
  TextColumn batch;
  for (size_t first_line = 1; !rest.empty(); first_line += kBatchLines) {
    batch.Clear();
    for (size_t i = 0; i < kBatchLines && !rest.empty(); ++i) {
      WEIR_RETURN_IF_ERROR(batch.Append(TakeLine(rest)));
    }
    WEIR_RETURN_IF_ERROR(RunBatch(batch, first_line, out));
  }
  return out;
}

Status LineTokenizer::RunBatch(const TextColumn& batch, size_t first_line, Lines& out) {
  WEIR_RETURN_IF_ERROR(tokenizer_->Run(direction_, batch.view(), tokens_));
  if (!tokens_.failed.empty()) {
    const size_t index = tokens_.failed.front();
    return Invalid("line {}: {}", first_line + index,
                   ExplainFailure(protection_, batch.view().text(index)));
  }
  const ColumnView results = tokens_.text.view();
  for (size_t i = 0; i < results.size; ++i) {
    if (results.text(i).find_first_of("\r\n") != std::string_view::npos)
      out.broken.push_back(first_line + i);
    out.text += results.text(i);
    out.text += '\n';
  }
  return {};
}

}  // namespace weir::hub
