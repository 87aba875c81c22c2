#include "formats/sql/codec.h"

#include "base/text.h"
#include "formats/sql/guess.h"
#include "formats/sql/reader.h"
#include "formats/sql/writer.h"

namespace weir::sql {
namespace {

std::string_view StatedDialect(std::string_view script) {
  if (!script.starts_with(kDialectComment)) return {};
  script.remove_prefix(kDialectComment.size());
  return Trim(script.substr(0, script.find('\n')));
}

Result<Reading> ReadInput(Input& input, const ReadContext& context) {
  if (!input.Text()) return std::unexpected(input.Text().error());
  const std::string_view named =
      context.dialect.empty() ? StatedDialect(*input.Text()) : context.dialect;
  if (named.empty() && input.HasSuffix(".hql")) return Read(*input.Text(), kHive);
  const std::optional<Dialect> dialect = ParseDialect(named);
  if (!dialect && !context.dialect.empty()) return Invalid("'{}' is no SQL dialect", named);
  return Read(*input.Text(), dialect);
}

Result<Conversion> WriteOutput(const Schema& schema, const WriteOptions& options) {
  const auto dialect = options.dialect.empty() ? kPostgres : ParseDialect(options.dialect);
  if (!dialect || *dialect > kRedshift)
    return Invalid("'{}' is no SQL dialect that is written", options.dialect);
  return Write(schema, *dialect);
}

}  // namespace

Codec MakeCodec() {
  return {.format = SchemaFormat::kSql,
          .name = "sql",
          .suffixes = {".sql", ".ddl", ".hql"},
          .knows_text = LooksLikeSql,
          .read = ReadInput,
          .write = WriteOutput,
          .writes_parts = true};
}

}  // namespace weir::sql
