#include "formats/common/input.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/yaml.h"

namespace weir {
namespace {

Result<std::string> Decode(std::string_view bytes) {
  if (bytes.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "larger than the limit of {} MiB", kMaxSchemaBytes >> 20);
  }
  WEIR_ASSIGN_OR_RETURN(std::string text, DecodeText(bytes));
  if (std::string_view(text).substr(0, 2).contains('\0')) {
    return Invalid("line 1: a NUL byte, as in UTF-16 without its mark; save the file as UTF-8");
  }
  if (Trim(text).empty()) return Invalid("the file is empty");
  return text;
}

}  // namespace

bool Input::HasSuffix(std::string_view suffix) const { return ToLower(name_).ends_with(suffix); }

const Result<std::string>& Input::Text() {
  if (!text_) text_ = Decode(bytes_);
  return *text_;
}

const Result<Json>& Input::Tree() {
  if (tree_) return *tree_;
  if (!Text()) return tree_.emplace(std::unexpected(Text().error()));
  const bool is_json = HasSuffix(".json") || HasSuffix(".avsc") || HasSuffix(".avpr") ||
                       (!HasSuffix(".yaml") && !HasSuffix(".yml") &&
                        std::string_view("{[\"/").contains(Trim(*Text()).front()));
  // Avro's Java library allows comments, and its users write them.
  return tree_.emplace(is_json ? ParseJson(*Text(), {.allow_comments = true}) : ParseYaml(*Text()));
}

}  // namespace weir
