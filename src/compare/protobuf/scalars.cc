#include "compare/protobuf/scalars.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.h"

namespace weir::protobuf {
namespace {

enum class Encoding { kVarint, kZigZag, kFixed32, kFixed64, kFloat, kDouble, kText };

struct Row {
  std::string_view keyword;
  Encoding encoding;
  int64_t least = 0;
  uint64_t most = 0;
};

template <typename T>
constexpr Row Integer(std::string_view keyword, Encoding encoding) {
  return {keyword, encoding, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
}

using enum Encoding;

constexpr auto kScalars = std::to_array<Row>({
    Integer<int32_t>("int32", kVarint),
    Integer<int64_t>("int64", kVarint),
    Integer<uint32_t>("uint32", kVarint),
    Integer<uint64_t>("uint64", kVarint),
    Integer<bool>("bool", kVarint),
    Integer<int32_t>("enum", kVarint),
    Integer<int32_t>("sint32", kZigZag),
    Integer<int64_t>("sint64", kZigZag),
    Integer<uint32_t>("fixed32", kFixed32),
    Integer<int32_t>("sfixed32", kFixed32),
    Integer<uint64_t>("fixed64", kFixed64),
    Integer<int64_t>("sfixed64", kFixed64),
    {"float", kFloat},
    {"double", kDouble},
    {"string", kText},
    {"bytes", kText},
});

Row RowOf(Scalar scalar) { return *std::ranges::find(kScalars, scalar.keyword(), &Row::keyword); }

const Json& DefaultConstant(Scalar field) {
  const Json* given = field.json.Find("default");
  return given != nullptr ? *field.constants->by_name.at(given->text())
                          : *field.constants->members.front();
}

}  // namespace

bool AreEncodedAlike(Scalar a, Scalar b) { return RowOf(a).encoding == RowOf(b).encoding; }

bool HoldsAllOf(Scalar reader, Scalar writer) {
  if (reader.constants != nullptr && reader.constants->is_closed && writer.constants == nullptr) {
    const auto& numbers = reader.constants->by_number;
    return writer.keyword() == "bool" && numbers.contains(0) && numbers.contains(1);
  }
  Row written = RowOf(writer);
  if (writer.constants != nullptr) {
    written.least = writer.constants->by_number.begin()->first;
    written.most = std::max<int64_t>(writer.constants->by_number.rbegin()->first, 0);
  }
  return RowOf(reader).least <= written.least && written.most <= RowOf(reader).most;
}

std::string DefaultValue(Scalar field) {
  if (field.constants != nullptr) return DefaultConstant(field)["number"].text();
  const Json& given = field.json["default"];
  if (field.is_text()) return field.keyword() == "bytes" ? given.text() : ToHex(given.text());
  if (given.is_null() || given.is_bool()) return given.AsBool() == true ? "1" : "0";
  return given.text();
}

std::string DefaultText(Scalar field) {
  if (field.constants != nullptr) return DefaultConstant(field)["name"].text();
  if (const Json* given = field.json.Find("default")) return ToJson(*given);
  return field.is_text() ? "\"\"" : field.keyword() == "bool" ? "false" : "0";
}

}  // namespace weir::protobuf
