#include "formats/detect.h"

#include <algorithm>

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

}  // namespace

Result<SchemaFormat> DetectFormat(Input& input) {
  if (const auto format = ByMagic(input)) return *format;
  if (input.bytes().starts_with("\x1f\x8b")) {
    return Fail(ErrorKind::kUnsupported, "it is compressed with gzip; unpack it first");
  }
  if (const auto format = BySuffix(input)) return *format;
  if (!input.Text()) return std::unexpected(input.Text().error());
  // Most text is a string to YAML, so a tree alone does not tell.
  if (const auto format = ByText(*input.Text())) return *format;
  if (!input.Tree()) return std::unexpected(input.Tree().error());
  if (const auto format = ByTree(*input.Tree())) return *format;
  return Invalid("its format is none that Weir knows; name it with --from");
}

}  // namespace weir
