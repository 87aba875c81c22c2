#include <gmock/gmock.h>

#include <set>

#include "base/limits.h"
#include "schema/spelling.h"
#include "support/schemas.h"

namespace weir::testing {
namespace {

using ::testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Read, RefusesWhatIsInvalidWithItsCause) {
  const Cases cases = {
      {"", "empty"},
      {AvroOf("'strng'"), "line 1: field a: unknown Avro type 'strng'; did you mean 'string'?"},
      {AvroOf("'array','items':'int'"), "needs an object of its own"},
      {AvroOf("['int','int']"), "holds int32 twice"},
      {AvroOf("['int',['null']]"), "cannot hold a union"},
      {AvroOf("'int'", ",'default':2147483648"), "does not fit"},
      {AvroOf("'string'", ",'default':null"), "does not fit"},
      {AvroOf(Record("{'name':'x','type':'int'}", "S"), ",'default':{}"), "does not fit"},
      {AvroOf(Record("")), "'R' is defined twice"},
      {Record("{'name':'a-b','type':'int'}"), "not a valid name"},
      {Record("{'name':'a','type':'int'},{'name':'a','type':'int'}"), "used twice"},
      {"{'type':'enum','name':'E','symbols':['A','A']}", "listed twice"},
      {"{'type':'enum','name':'E','symbols':['A'],'default':'B'}", "none of its symbols"},
      {"{'type':'fixed','name':'F','size':-1}", "'size'"},
      {"{'type':'record','name':'R'}", "'fields' is missing"},
      {SparkOf("'decimal(39,0)'"), "precision of 1 to 38"},
      {SparkOf("'bigint'"), "unknown Spark type"},
      {SparkOf("{'type':'array'}"), "field a[]: 'elementType' is missing"},
      {IcebergOf("'fixed[x]'"), "unknown Iceberg type"},
      {IcebergOf("{'type':'list','element-id':1,'element':'int'}"), "id 1 is used twice"},
      {IcebergOf("'date'", ",'initial-default':'soon'"), "is no date"},
      {"{'commitInfo':{}}\n{'add':{}}", "no metaData"},
      {"{'commitInfo':{}}\n\n{'add':", "line 3"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(ErrorOf(TryRead(text)), HasSubstr(cause)) << text;
}

TEST(Read, WarnsOfWhatBendsTheSpecification) {
  const Cases cases = {
      {AvroOf("'int'", ",'logicalType':'date'"), "int32"},
      {AvroOf(Logical("string", "date")), "string"},
      {AvroOf(Logical("fixed", "decimal", ",'name':'F','size':4,'precision':10")), "fixed(4)"},
      {AvroOf("['int'," + Logical("int", "date") + "]"), "union"},
      {IcebergOf("{'type':'list','element':'int','element-required':true}"), "list"},
      {Struct("{'id':1,'name':'a','type':'int'}"), "int32"},
  };
  for (const auto& [text, type] : cases) {
    const Document document = Must(TryRead(text));
    EXPECT_EQ(TypeName(*document.schema.fields()[0].type), type) << text;
    EXPECT_EQ(document.warnings.size(), 1) << text;
  }
}

TEST(Read, TellsInstantsFromWallClocks) {
  const Cases cases = {
      {AvroOf(Logical("long", "timestamp-millis")), "timestamptz(millis)"},
      {AvroOf(Logical("long", "timestamp-micros", ",'adjust-to-utc':false")), "timestamp"},
      {AvroOf(Logical("long", "local-timestamp-nanos")), "timestamp(nanos)"},
      {SparkOf("'timestamp'"), "timestamptz"},
      {SparkOf("'timestamp_ntz'"), "timestamp"},
      {IcebergOf("'timestamp'"), "timestamp"},
      {IcebergOf("'timestamptz_ns'"), "timestamptz(nanos)"},
  };
  for (const auto& [text, type] : cases) {
    EXPECT_EQ(DetailedTypeName(*SchemaOf(text).fields()[0].type), type) << text;
  }
}

TEST(Read, HoldsToTheLimitOfNesting) {
  const auto nested = [](size_t levels) {
    std::string schema = "'int'";
    for (size_t i = 0; i < levels; ++i) {
      schema = Record(Format("{{'name':'a','type':['null',{}]}}", schema), Format("T{}", i));
    }
    return schema;
  };
  const Schema deepest = SchemaOf(nested(kMaxNesting));
  EXPECT_EQ(ErrorOf(WriteSchema(deepest, SchemaFormat::kIceberg)), "(no error)");
  EXPECT_THAT(ErrorOf(TryRead(nested(kMaxNesting + 1))), HasSubstr("limit of 200"));

  std::string chain = "[" + Record("", "T0");
  for (int i = 1; i < 300; ++i) {
    chain += "," + Record(Format("{{'name':'a','type':'T{}'}}", i - 1), Format("T{}", i));
  }
  EXPECT_THAT(ErrorOf(TryRead(chain + "]")), HasSubstr("limit of 200"));
}

TEST(Read, HoldsToTheLimitsOfSize) {
  std::string fields = "{'name':'a','type':'int'}";
  for (size_t i = 0; i < kMaxFields; ++i) fields += Format(",{{'name':'f{}','type':'int'}}", i);
  EXPECT_THAT(ErrorOf(TryRead(Record(fields))), HasSubstr("limit of 100000"));
  EXPECT_THAT(ErrorOf(ReadSchema(std::string(kMaxSchemaBytes + 1, ' '))), HasSubstr("64 MiB"));
}

std::string Normalized(const std::string& text) { return NormalizedText(Must(TryRead(text))); }

// Schema ids depend on these very texts.
TEST(NormalizedText, DropsSpelling) {
  EXPECT_EQ(Normalized("{'type': 'long'}"), "\"long\"");
  EXPECT_EQ(
      Normalized("{'type':'record','namespace':'n','name':'R','aliases':['Q'],"
                 "'fields':[{'type':['null',{'type':'R'}],'name':'a','default':null}]}"),
      Quoted("{'aliases':['n.Q'],'fields':[{'default':null,'name':'a','type':['null','n.R']}],"
             "'name':'n.R','type':'record'}"));
  EXPECT_EQ(Normalized("{'schema-id':4," + IcebergOf("'decimal(9, 2)'").substr(1)),
            Quoted("{'fields':[{'id':1,'name':'a','required':true,'type':'decimal(9,2)'}],'type':'"
                   "struct'}"));
  EXPECT_EQ(Normalized(SparkOf("'long'", ",'metadata':{}")),
            Quoted("{'fields':[{'name':'a','nullable':false,'type':'long'}],'type':'struct'}"));
}

TEST(NormalizedText, OfProtobufIsItsTreeWithoutCommentsOrBuiltInTypes) {
  const std::string text = R"(syntax = "proto3"; package p; import "google/protobuf/empty.proto";
      option java_package = 'x';
      message M {  // A doc.
        reserved 2 to 4;
        optional sint32 a = 0x1 [(o).p = {q:1}];
        oneof o { .p.M.E e = 5; }
        map<string, google.protobuf.Empty> m = 6 [json_name = "n"];
        enum E { Z = 0; }
      }
      service S { rpc R(M) returns (stream M); })";
  EXPECT_EQ(
      NormalizedText(Must(ReadSchema(text))),
      R"({"syntax":"proto3","package":"p","imports":[{"path":"google/protobuf/empty.proto"}],)"
      R"("options":[{"name":"java_package","value":"\"x\""}],"types":[{"kind":"message",)"
      R"("name":"p.M","fields":[{"name":"a","number":1,"label":"optional","presence":"explicit",)"
      R"("type":"sint32","options":[{"name":"(o).p","value":"{ q : 1 }"}]},{"name":"e","number":5,)"
      R"("presence":"explicit","type":"enum","type_name":"p.M.E","oneof":"o"},{"name":"m",)"
      R"("number":6,"presence":"repeated","type":"map","key":{"type":"string"},"value":{"type":)"
      R"("message","type_name":"google.protobuf.Empty"},"json_name":"n"}],"oneofs":[{"name":"o"}],)"
      R"("reserved":[[2,4]]},{"kind":"enum","name":"p.M.E","values":[{"name":"Z","number":0}]}],)"
      R"("services":[{"name":"p.S","methods":[{"name":"R","input":"p.M","output":"p.M",)"
      R"("output_stream":true}]}],"imported":{"types":[],"extensions":[]}})");
}

TEST(NormalizedText, OfAvroIdlIsThatOfItsSchema) {
  EXPECT_EQ(Normalized("namespace n; record R { R? a = null; }"),
            Normalized("{'type':'record','name':'n.R','fields':"
                       "[{'name':'a','type':['null','R'],'default':null}]}"));
}

TEST(NormalizedText, KeepsMeaning) {
  const std::set<std::string> texts = {Normalized(AvroOf("'long'")),
                                       Normalized(AvroOf("'long'", ",'default':0")),
                                       Normalized(AvroOf("'long'", ",'doc':'x'")),
                                       Normalized(AvroOf(Logical("long", "time-micros"))),
                                       Normalized(AvroOf(Logical("long", "timestamp-micros")))};
  EXPECT_EQ(texts.size(), 5);
}

}  // namespace
}  // namespace weir::testing
