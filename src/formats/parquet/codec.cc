#include "formats/parquet/codec.h"

#include "formats/parquet/footer.h"
#include "formats/parquet/parquet.h"

namespace weir::parquet {

Codec MakeCodec() {
  return {.format = SchemaFormat::kParquet,
          .name = "parquet",
          .magic = {kMagic, kEncryptedMagic},
          .suffixes = {".parquet"},
          .read = [](Input& input, const ReadContext&) { return Read(input.bytes()); },
          .write = [](const Schema& schema, const WriteOptions&) { return Write(schema); }};
}

}  // namespace weir::parquet
