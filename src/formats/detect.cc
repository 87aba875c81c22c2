#include "formats/detect.h"

#include <algorithm>

#include "base/text.h"
#include "formats/all_codecs.h"

namespace weir {
namespace {

std::optional<SchemaFormat> First(const auto& knows) {
  const auto found = std::ranges::find_if(AllCodecs(), knows);
  return found == AllCodecs().end() ? std::nullopt : std::optional(found->format);
}

std::optional<SchemaFormat> ByMagic(const Input& input) {
  return First([&](const Codec& codec) {
    return std::ranges::any_of(codec.magic,
                               [&](auto magic) { return input.bytes().starts_with(magic); });
  });
}

std::optional<SchemaFormat> BySuffix(const Input& input) {
  return First([&](const Codec& codec) {
    return std::ranges::any_of(codec.suffixes, [&](auto end) { return input.HasSuffix(end); });
  });
}

std::optional<SchemaFormat> ByTree(const Json& tree) {
  return First([&](const Codec& codec) { return codec.knows_tree && codec.knows_tree(tree); });
}

std::optional<SchemaFormat> ByText(std::string_view text) {
  return First([&](const Codec& codec) { return codec.knows_text && codec.knows_text(text); });
}

// Whether it is JSON or YAML by its name or its start, as against any text that YAML would take.
bool ClaimsToBeTree(const Input& input, std::string_view text) {
  return std::string_view("{[\"").contains(Trim(text).front()) || input.HasSuffix(".json") ||
         input.HasSuffix(".yaml") || input.HasSuffix(".yml");
}

std::unexpected<Error> UnknownFormat(std::string_view remark = "") {
  return Invalid("its format is none that Weir knows{}; name it with --from", remark);
}

}  // namespace

Result<SchemaFormat> DetectFormat(Input& input) {
  if (const auto format = ByMagic(input)) return *format;
  if (input.bytes().starts_with("\x1f\x8b")) {
    return Fail(ErrorKind::kUnsupported, "it is compressed with gzip; unpack it first");
  }
  if (const auto format = BySuffix(input)) return *format;
  const Result<std::string>& text = input.Text();
  if (!text && input.bytes().substr(0, 512).contains('\0')) {
    return Invalid(
        "it is binary, but neither Parquet nor an Avro container file; "
        "if it is text, save it as UTF-8");
  }
  if (!text) return std::unexpected(text.error());
  // Most text is a string to YAML, so a tree alone does not tell.
  if (const auto format = ByText(*text)) return *format;
  const Result<Json>& tree = input.Tree();
  const bool claims = ClaimsToBeTree(input, *text);
  if (!tree && (claims || tree.error().kind == ErrorKind::kLimit))
    return std::unexpected(tree.error());
  if (!tree) return UnknownFormat(Format(" ({})", tree.error().message));
  if (const auto format = claims || !tree->is_string() ? ByTree(*tree) : std::nullopt)
    return *format;
  return UnknownFormat();
}

}  // namespace weir
