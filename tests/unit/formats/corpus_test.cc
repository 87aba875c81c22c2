#include "support/corpus.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/text.h"
#include "compare/compare.h"
#include "support/schemas.h"

namespace weir::testing {
namespace {

namespace fs = std::filesystem;

// What reading the file must fail with; empty if it must succeed.
std::string ExpectedError(const fs::path& file, const std::string& bytes) {
  static const std::map<std::string, std::string> kInvalid = {
      {"TableMetadataUnsupportedVersion.json", "unknown 'format-version'"},
      {"TableMetadataV1MissingSchemaType.json", "'type'"},
      {"TableMetadataV2CurrentSchemaNotFound.json", "'current-schema-id' is 2"},
      {"TableMetadataV2MissingSchemas.json", "'schemas' is missing"},
      {"TableMetadataV2MissingLastPartitionId.json", "'last-partition-id' is missing"},
      {"TableMetadataV2MissingPartitionSpecs.json", "'partition-specs' is missing"},
      {"TableMetadataV2MissingSortOrder.json", "'sort-orders' is missing"},
      {"weather.json", "not valid JSON"},  // data, as are the next two
      {"schema-tests.txt", "not valid"},
      {"_last_checkpoint", "none that Weir knows"},
      {"test_message.bin", "single-object message"}};
  if (const auto found = kInvalid.find(file.filename()); found != kInvalid.end())
    return found->second;
  if (file.parent_path().filename() != "_delta_log" || bytes.contains("schemaString")) return "";
  return bytes.contains("\"metaData\"") ? "'schemaString' is missing" : "no metaData";
}

// Written in its own format, it is the same schema; in another, it differs only where it says.
void ExpectRoundTrips(const Document& document) {
  for (const SchemaFormat target :
       {SchemaFormat::kAvro, SchemaFormat::kIceberg, SchemaFormat::kSpark}) {
    const Result<Conversion> there = WriteSchema(document.schema, target);
    if (!there) {
      EXPECT_THAT(there.error().message, ::testing::HasSubstr("recursion"));
      continue;
    }
    const Document written = Must(ReadSchema(there->text));
    EXPECT_EQ(written.format, target);
    // A file that bends the specification is written by it.
    if (target == SchemaFormat::kAvro && document.format == target && document.warnings.empty()) {
      EXPECT_EQ(there->losses.size(), 0);
    }
    for (const FieldDiff& field : Must(Compare(document.schema, written.schema)).fields) {
      const auto explains = [&](const Finding& loss) {
        return loss.path == field.path || loss.rule == "root" || loss.rule == "name";
      };
      EXPECT_TRUE(field.change == Change::kNone || std::ranges::any_of(there->losses, explains))
          << field.path << " to " << FormatName(target);
    }
  }
}

TEST(Corpus, EverySchemaIsReadOrRefusedWithItsCause) {
  WEIR_REQUIRE_CORPUS();
  int read = 0;
  for (const char* folder : {"avro", "iceberg", "delta"}) {
    for (const auto& entry : fs::recursive_directory_iterator(Corpus() / folder)) {
      if (!entry.is_regular_file() || entry.path().extension() == ".parquet") continue;
      SCOPED_TRACE(entry.path());
      const std::string bytes = Slurp(entry);
      const Result<Document> document = ReadSchema(bytes, {.file_name = entry.path()});
      const std::string error = ExpectedError(entry, bytes);
      EXPECT_THAT(ErrorOf(document), ::testing::HasSubstr(error.empty() ? "(no error)" : error));
      if (!document) continue;
      ++read;
      ExpectRoundTrips(*document);
      const std::string normalized = NormalizedText(*document);
      EXPECT_EQ(NormalizedText(Must(ReadSchema(normalized, {.format = document->format}))),
                normalized);
    }
  }
  EXPECT_GT(read, 100);
}

TEST(Corpus, AvrosOwnInputsResolveWithTheirCanonicalForms) {
  WEIR_REQUIRE_CORPUS();
  std::istringstream lines(Slurp(Corpus() / "avro/apache-avro/test/data/schema-tests.txt"));
  std::string input;
  int cases = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("<<INPUT")) {
      input = line.substr(7);
    } else if (line.starts_with("<<canonical")) {
      const Schema given = Must(ReadSchema(input)).schema;
      const Schema canonical = Must(ReadSchema(line.substr(11))).schema;
      EXPECT_EQ(given.name, canonical.name) << input;
      EXPECT_EQ(Must(Compare(given, canonical)).verdict.Name(), "FULLY_COMPATIBLE") << input;
      ++cases;
    } else if (Trim(line) != "INPUT") {
      input += line;
    }
  }
  EXPECT_EQ(cases, 34);
}

}  // namespace
}  // namespace weir::testing
