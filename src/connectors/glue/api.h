// What the two connectors share.
#pragma once

#include "connectors/aws/service.h"
#include "formats/formats.h"

namespace weir::connectors::glue {

inline constexpr aws::Api kApi = {"glue", "AWSGlue"};

// `input`, asking for the largest page that Glue gives.
inline Json Paged(Json input) {
  input.Set("MaxResults", 100);
  return input;
}

// Of what GetSchemaVersion has answered.
inline Result<SchemaFormat> FormatOfVersion(const Json& version) {
  const std::string& name = version["DataFormat"].text();
  if (name == "AVRO") return SchemaFormat::kAvro;
  if (name == "JSON") return SchemaFormat::kJsonSchema;
  if (name == "PROTOBUF") return SchemaFormat::kProtobuf;
  return Fail(ErrorKind::kUnsupported, "its format is not Avro, JSON Schema or Protobuf");
}

}  // namespace weir::connectors::glue
