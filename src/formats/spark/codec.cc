#include "formats/spark/codec.h"

#include <ranges>

#include "base/text.h"
#include "formats/common/normalize.h"
#include "formats/spark/reader.h"
#include "formats/spark/writer.h"

namespace weir::spark {
namespace {

bool KnowsTree(const Json& tree) {
  if (tree.is_array()) return !tree.items().empty() && IsDeltaAction(tree.items().front());
  return tree["type"].text() == "struct" || IsDeltaAction(tree) || tree["columns"].is_array();
}

bool IsCommit(std::string_view text) {
  const std::string_view content = Trim(text);
  const Result<Json> first = ParseJson(content.substr(0, content.find('\n')));
  return first && IsDeltaAction(*first);
}

Result<Json> ParseCommit(std::string_view text) {
  Json actions = Json::Array();
  int number = 0;
  for (const auto part : std::views::split(text, '\n')) {
    ++number;
    const std::string_view line = Trim(std::string_view(part));
    if (line.empty()) continue;
    Result<Json> action = ParseJson(line);
    // Parsed once more beneath blank lines, so that the error has the line's true number.
    if (!action || action->Find("metaData") != nullptr) {
      action = ParseJson(std::string(number - 1, '\n').append(line));
    }
    WEIR_ASSIGN_OR_RETURN(Json parsed, std::move(action));
    actions.Push(std::move(parsed));
  }
  return actions;
}

Result<Reading> ReadInput(Input& input, const ReadContext& /*context*/) {
  if (!input.Tree() && input.Text() && IsCommit(*input.Text())) {
    return ParseCommit(*input.Text()).and_then(Read);
  }
  return input.Tree().and_then(Read);
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kSpark,
          .name = "spark",
          .knows_tree = KnowsTree,
          .knows_text = IsCommit,
          .read = ReadInput,
          .normalize = NormalizeTableSchema,
          .write = [](const Schema& schema, const WriteOptions&) { return Write(schema); }};
}

}  // namespace weir::spark
