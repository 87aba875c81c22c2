#include "formats/all_codecs.h"

#include <algorithm>

#include "formats/avro/codec.h"
#include "formats/bigquery/codec.h"
#include "formats/graphql/codec.h"
#include "formats/iceberg/codec.h"
#include "formats/jsonschema/codec.h"
#include "formats/odcs/codec.h"
#include "formats/openapi/codec.h"
#include "formats/parquet/codec.h"
#include "formats/protobuf/codec.h"
#include "formats/spark/codec.h"
#include "formats/sql/codec.h"

namespace weir {

const std::vector<Codec>& AllCodecs() {
  static const std::vector<Codec> codecs = {
      sql::MakeCodec(),

      odcs::MakeCodec(),

      iceberg::MakeCodec(),

      graphql::MakeCodec(),

      openapi::MakeCodec(),

      jsonschema::MakeCodec(),

      parquet::MakeCodec(),

      bigquery::MakeCodec(),

      protobuf::MakeCodec(),

      spark::MakeCodec(),

      avro::MakeCodec(),  // last, since it takes any tree that has a type
  };
  return codecs;
}

const Codec& CodecOf(SchemaFormat format) {
  return *std::ranges::find(AllCodecs(), format, &Codec::format);
}

}  // namespace weir
