#include "migrate/projection.h"

#include "base/text.h"
#include "formats/sql/quote.h"
#include "migrate/converter.h"
#include "migrate/script.h"

namespace weir::migrate {
namespace {

constexpr std::string_view kQuery = "{0}SELECT\n  {1}\nFROM {2};\n";
// Python takes a comment in the first two lines for the name of an encoding, so those are fixed.
constexpr std::string_view kModule = R"(from pyspark.sql import DataFrame
from pyspark.sql import functions as F


{0}def migrate(rows: DataFrame) -> DataFrame:
    return rows.select(
        {1},
    )
)";

}  // namespace

Result<Migration> Project(const Tables& tables, Target target) {
  const bool is_python = target == Target::kPySpark;
  const Phrasebook& book = is_python ? PySparkPhrasebook() : SqlPhrasebook(sql::kSpark);
  Script script(is_python ? "#" : "--", /*allows_loss=*/true);
  for (const Finding& loss : tables.losses) script.Warn(loss);

  std::vector<std::string> columns;
  const Change row = Planner(tables).PlanRow();
  for (const Change& change : row.inner) {
    script.WarnOfLosses(change);
    script.WarnOfValues(change);
    if (change.after == nullptr) continue;
    const std::string& name = change.after->name;
    const std::optional<std::string> value =
        ConvertColumn(change, change.is_paired() ? change.before->name : "", book);
    if (!value) {
      return Fail(ErrorKind::kUnsupported, "field {}: Spark has no constant for a default in it",
                  change.path);
    }
    const bool is_as_it_was = change.is_paired() && change.before->name == name &&
                              change.fit == Fit::kSame && !change.fills_nulls();
    columns.push_back(is_as_it_was ? *value
                      : is_python  ? Format("{}.alias({})", *value, ToJson(name))
                                   : Format("{} AS {}", *value, sql::QuoteName(name, sql::kSpark)));
  }
  Migration migration = std::move(script).Finish();
  migration.text = Fill(is_python ? kModule : kQuery, migration.text,
                        Join(columns, is_python ? ",\n        " : ",\n  "), tables.name);
  return migration;
}

}  // namespace weir::migrate
