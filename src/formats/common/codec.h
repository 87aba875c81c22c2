// What a format's folder gives to formats/formats.h.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "formats/common/input.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"

namespace weir {

enum class SchemaFormat {
  kAvro,
  kIceberg,
  kSpark,
  kOdcs,
  kProtobuf,
  kJsonSchema,
  kSql,
  kParquet,
  kBigQuery,
  kOpenApi,
  kGraphQl,
};

struct ReadContext {
  Importer& importer;
  std::string dialect;  // of SQL; if empty, guessed
};

struct Codec {
  SchemaFormat format;
  std::string_view name;

  // A file is this format's if it starts with one of `magic`, or else ends in one of `suffixes`, or
  // else if one of the two functions, which may be null, is the first to know it.
  std::vector<std::string_view> magic;
  std::vector<std::string_view> suffixes;
  bool (*knows_tree)(const Json& tree) = nullptr;
  bool (*knows_text)(std::string_view text) = nullptr;

  Result<Reading> (*read)(Input& input, const ReadContext& context) = nullptr;
  // Reading::source without what is only spelling; see NormalizedText. Null leaves it as it is.
  Json (*normalize)(const Json& source) = nullptr;
  // Null if the format is only read.
  Result<Conversion> (*write)(const Schema& schema, const WriteOptions& options) = nullptr;
  bool writes_parts = false;  // whether one file can take all of Schema::parts
};

}  // namespace weir
