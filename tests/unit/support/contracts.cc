#include "support/contracts.h"

#include "base/yaml.h"
#include "formats/spark/reader.h"
#include "support/results.h"

namespace weir::testing {
namespace {

Json SparkType(const Json& sketch) {
  if (sketch.is_string()) return sketch;
  if (sketch.is_array()) {
    return Json::Object(
        {{"type", "array"}, {"elementType", SparkType(sketch.items()[0])}, {"containsNull", true}});
  }
  if (const Json* sides = sketch.Find("map")) {
    return Json::Object({{"type", "map"},
                         {"keyType", SparkType(sides->items()[0])},
                         {"valueType", SparkType(sides->items()[1])},
                         {"valueContainsNull", true}});
  }
  Json fields = Json::Array();
  for (const auto& [name, type] : sketch.members()) {
    fields.Push(Json::Object({{"name", name},
                              {"type", SparkType(type)},
                              {"nullable", true},
                              {"metadata", Json::Object()}}));
  }
  return Json::Object({{"type", "struct"}, {"fields", fields}});
}

}  // namespace

std::string ContractText(std::string_view properties, std::string_view object,
                         std::string_view top) {
  return Format(
      "{{apiVersion: v3.1.0, kind: DataContract, id: c, version: 1.0.0, status: active,\n"
      "schema: [{{name: t, properties: [{}], {}}}], {}}}",
      properties, object, top);
}

std::string TableJson(std::string_view columns) {
  return ToJson(SparkType(Must(ParseYaml(Format("{{{}}}", columns)))));
}

Result<Plan> BindText(std::string_view contract, std::string_view columns,
                      std::string_view object) {
  WEIR_ASSIGN_OR_RETURN(const Contract read, ReadContract(contract));
  return Bind(read, object, Must(spark::ReadStructType(TableJson(columns))));
}

std::string Custom(std::string_view name, std::string_view value) {
  return Format("customProperties: [{{property: {}, value: {}}}]", name, value);
}

}  // namespace weir::testing
