#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "formats/formats.h"
#include "support/results.h"

namespace weir::testing {

// These take JSON with ' for ", which is easier to read in a C++ string.
inline std::string Quoted(std::string_view text) {
  std::string json(text);
  std::ranges::replace(json, '\'', '"');
  return json;
}

inline Result<Document> TryRead(std::string_view text) { return ReadSchema(Quoted(text)); }
inline Schema SchemaOf(std::string_view text) { return Must(TryRead(text)).schema; }

inline std::string Record(const std::string& fields, const std::string& name = "R") {
  return "{'type':'record','name':'" + name + "','fields':[" + fields + "]}";
}

inline std::string Struct(const std::string& fields) {
  return "{'type':'struct','fields':[" + fields + "]}";
}

// A schema of each format with the one field `a`. `more` starts with a comma.
inline std::string AvroOf(const std::string& type, const std::string& more = "") {
  return Record("{'name':'a','type':" + type + more + "}");
}
inline std::string SparkOf(const std::string& type, const std::string& more = "") {
  return Struct("{'name':'a','nullable':false,'type':" + type + more + "}");
}
inline std::string IcebergOf(const std::string& type, const std::string& more = "") {
  return Struct("{'id':1,'name':'a','required':true,'type':" + type + more + "}");
}

inline std::string Logical(const std::string& type, const std::string& name,
                           const std::string& more = "") {
  return "{'type':'" + type + "','logicalType':'" + name + "'" + more + "}";
}

// A record that holds its predecessor twice, `levels` times over: 2^levels paths.
inline std::string Doubling(int levels, const std::string& leaf) {
  std::string schema = Record("{'name':'v','type':'" + leaf + "'}", "T0");
  for (int i = 1; i <= levels; ++i) {
    schema = Record(Format("{{'name':'l','type':{}}},{{'name':'r','type':'T{}'}}", schema, i - 1),
                    Format("T{}", i));
  }
  return schema;
}

}  // namespace weir::testing
