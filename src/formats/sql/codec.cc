#include "formats/sql/codec.h"

#include "formats/sql/guess.h"
#include "formats/sql/reader.h"
#include "formats/sql/writer.h"

namespace weir::sql {
namespace {

Result<Reading> ReadInput(Input& input, const ReadContext& context) {
  if (!input.Text()) return std::unexpected(input.Text().error());
  if (context.dialect.empty() && input.HasSuffix(".hql")) return Read(*input.Text(), kHive);
  const std::optional<Dialect> dialect = ParseDialect(context.dialect);
  if (!dialect && !context.dialect.empty())
    return Invalid("'{}' is no SQL dialect", context.dialect);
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
