#include <gtest/gtest.h>

#include "contract/plan.h"
#include "support/corpus.h"
#include "support/schemas.h"

namespace weir::testing {
namespace {

void ExpectOwnContractFits(const Schema& table) {
  const Conversion written = Must(WriteSchema(table, SchemaFormat::kOdcs));
  const Plan plan = Must(Bind(Must(ReadContract(written.text)), "", table));
  for (const Finding& mismatch : plan.mismatches)
    ADD_FAILURE() << mismatch.path << ": " << mismatch.detail;
  EXPECT_TRUE(plan.absent.empty()) << written.text;
}

TEST(WrittenContract, GovernsATableOfAnyType) {
  for (const std::string name : {"boolean",       "byte",          "short",
                                 "integer",       "long",          "float",
                                 "double",        "decimal(38,0)", "decimal(5,5)",
                                 "string",        "char(2)",       "varchar(9)",
                                 "binary",        "date",          "time(6)",
                                 "timestamp",     "timestamp_ntz", "interval day to second",
                                 "interval",      "variant",       "void",
                                 "geometry(4326)"}) {
    SCOPED_TRACE(name);
    const std::string type = "'" + name + "'";
    ExpectOwnContractFits(SchemaOf(SparkOf(type)));
    ExpectOwnContractFits(
        SchemaOf(SparkOf("{'type':'array','elementType':" + SparkOf(type) + "}")));
    ExpectOwnContractFits(
        SchemaOf(SparkOf("{'type':'map','keyType':'long','valueType':" + type + "}")));
  }
  ExpectOwnContractFits(SchemaOf(
      Struct("{'name':'no','type':'long'},{'name':'a.b: `c`','type':" + Struct("") + "}")));
}

TEST(WrittenContract, GovernsEveryTableOfTheCorpus) {
  WEIR_REQUIRE_CORPUS();
  int tables = 0;
  for (const char* folder : {"delta", "iceberg"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(Corpus() / folder)) {
      if (entry.path().extension() != ".json") continue;
      const Result<Document> document = ReadSchema(Slurp(entry));
      if (!document) continue;
      SCOPED_TRACE(entry.path());
      ExpectOwnContractFits(document->schema);
      ++tables;
    }
  }
  EXPECT_GT(tables, 50);
}

}  // namespace
}  // namespace weir::testing
