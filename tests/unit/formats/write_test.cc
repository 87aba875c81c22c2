#include <gmock/gmock.h>

#include <map>

#include "support/schemas.h"

namespace weir::testing {
namespace {

using enum SchemaFormat;
using ::testing::HasSubstr;

Conversion Convert(const std::string& text, SchemaFormat target, const WriteOptions& options = {}) {
  return Must(WriteSchema(SchemaOf(text), target, options));
}

Json FirstField(const Conversion& conversion) {
  return Must(ParseJson(conversion.text))["fields"].items()[0];
}

TEST(Write, MapsIcebergToAvroAndBackWithoutLoss) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"'binary'", "'bytes'"},
      {"'decimal(9,2)'", Logical("bytes", "decimal", ",'precision':9,'scale':2")},
      {"'uuid'", Logical("string", "uuid")},
      {"'fixed[3]'", "{'type':'fixed','name':'a','size':3}"},
      {"'date'", Logical("int", "date")},
      {"'time'", Logical("long", "time-micros")},
      {"'timestamptz'", Logical("long", "timestamp-micros", ",'adjust-to-utc':true")},
      {"'timestamp'", Logical("long", "timestamp-micros", ",'adjust-to-utc':false")},
      {"'variant'",
       "{'type':'record','name':'a','logicalType':'variant','fields':"
       "[{'name':'metadata','type':'bytes'},{'name':'value','type':'bytes'}]}"},
      {"{'type':'list','element-id':7,'element':'int','element-required':false}",
       "{'type':'array','items':['null','int'],'element-id':7}"},
      {"{'type':'map','key-id':7,'key':'int','value-id':5,'value':'long','value-required':true}",
       "{'type':'array','logicalType':'map','items':" +
           Record("{'name':'key','type':'int','field-id':7},{'name':'value','type':'long','field-"
                  "id':5}",
                  "a_entry") +
           "}"},
  };
  for (const auto& [iceberg, avro] : cases) {
    const Conversion there = Convert(IcebergOf(iceberg), kAvro);
    EXPECT_EQ(FirstField(there)["type"], Must(ParseJson(Quoted(avro)))) << there.text;
    const Conversion back = Convert(there.text, kIceberg);
    EXPECT_EQ(FirstField(back)["type"], Must(ParseJson(Quoted(iceberg)))) << back.text;
    EXPECT_TRUE(there.losses.empty() && back.losses.empty()) << iceberg;
  }
}

TEST(Write, CarriesDefaultsInEachFormatsOwnEncoding) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"'date'", "'2017-11-16'", "17486"},
      {"'time'", "'00:00:01.000005'", "1000005"},
      {"'timestamptz'", "'1970-01-01T00:00:01+00:00'", "1000000"},
      {"'decimal(9,2)'", "'-1.00'", "'\\u009c'"},
      {"'binary'", "'00ff'", "'\\u0000\\u00ff'"}};
  for (const auto& [type, iceberg, avro] : cases) {
    const Conversion there = Convert(IcebergOf(type, ",'initial-default':" + iceberg), kAvro);
    EXPECT_EQ(FirstField(there)["default"], Must(ParseJson(Quoted(avro)))) << there.text;
    EXPECT_EQ(ToJson(FirstField(Convert(there.text, kIceberg))["initial-default"]),
              Quoted(iceberg));
  }
}

TEST(Write, KeepsSparksOwnTypes) {
  for (const std::string type :
       {"'time(6)'", "'interval'", "'interval year'", "'geography(4326, SPHERICAL)'"}) {
    EXPECT_EQ(ToJson(FirstField(Convert(SparkOf(type), kSpark))["type"]), Quoted(type));
  }
}

TEST(Write, FixesDecimalsAndUuidsInTheIcebergProfile) {
  for (const auto& [type, size] : std::map<std::string, int>{{"'decimal(9,2)'", 4},
                                                             {"'decimal(10,2)'", 5},
                                                             {"'decimal(38,0)'", 16},
                                                             {"'uuid'", 16}}) {
    const Conversion conversion = Convert(IcebergOf(type), kAvro, {.iceberg_profile = true});
    EXPECT_EQ(FirstField(conversion)["type"]["size"].AsInt(), size) << type;
  }
}

TEST(Write, NamesEachLoss) {
  const std::vector<std::tuple<std::string, SchemaFormat, std::string>> cases = {
      {AvroOf("{'type':'enum','name':'E','symbols':['A']}"), kIceberg, "a type"},
      {AvroOf("['int','string']"), kSpark, "a type"},
      {AvroOf(Logical("long", "timestamp-nanos")), kSpark, "a type"},
      {AvroOf(Logical("bytes", "decimal", ",'precision':50")), kIceberg, "a type"},
      {AvroOf("'int'", ",'default':1"), kSpark, "a default"},
      {AvroOf("'int'", ",'aliases':['b']"), kIceberg, "a aliases"},
      {AvroOf("'int'", ",'pii':true"), kOdcs, "a attributes"},
      {AvroOf("{'type':'map','values':'int'}"), kOdcs, "a map"},
      {"'int'", kSpark, " root"},
      {Record("{'name':'a','type':'int'},{'name':'A','type':'int'}"), kSpark, "A name"},
      {SparkOf("'byte'"), kAvro, "a type"},
      {SparkOf("'varchar(3)'"), kIceberg, "a length"},
      {SparkOf("'long'", ",'metadata':{'default':1}"), kAvro, "a attributes"},
      {IcebergOf("{'type':'list','element-id':2,'element':'int'}"), kSpark, "a[] id"},
      {"{'identifier-field-ids':[1]," + IcebergOf("'int'").substr(1), kSpark, "a key"},
  };
  for (const auto& [text, target, expected] : cases) {
    const std::vector<Finding> losses = Convert(text, target).losses;
    ASSERT_EQ(losses.size(), 1) << text;
    EXPECT_EQ(losses[0].path + " " + losses[0].rule, expected);
  }
}

TEST(Write, MendsNamesWithoutTakingAnothersOwn) {
  const Conversion conversion = Convert(
      Struct("{'name':'a "
             "b','type':'long','nullable':false},{'name':'a_b','type':'long','nullable':false}"),
      kAvro);
  EXPECT_EQ(FirstField(conversion)["name"].text(), "a_b_2");
  EXPECT_EQ(FirstField(conversion)["original-name"].text(), "a b");
  EXPECT_EQ(conversion.losses.size(), 1);
}

TEST(Write, SaysWhyATableCannotHoldASchema) {
  EXPECT_THAT(ErrorOf(WriteSchema(SchemaOf(AvroOf("['null','R']")), kSpark)),
              HasSubstr("field a: R contains itself"));
  EXPECT_THAT(ErrorOf(WriteSchema(SchemaOf(Doubling(60, "int")), kIceberg)),
              HasSubstr("limit of 100000"));
}

}  // namespace
}  // namespace weir::testing
