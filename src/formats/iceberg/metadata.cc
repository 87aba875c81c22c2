#include "formats/iceberg/metadata.h"

#include <array>
#include <span>

#include "formats/common/reading.h"

namespace weir::iceberg {
namespace {

struct RequiredKey {
  std::string_view key;
  int since;  // the format version
};

constexpr auto kTableKeys = std::to_array<RequiredKey>({{"location", 1},
                                                        {"last-updated-ms", 1},
                                                        {"last-column-id", 1},
                                                        {"table-uuid", 2},
                                                        {"last-sequence-number", 2},
                                                        {"partition-specs", 2},
                                                        {"default-spec-id", 2},
                                                        {"last-partition-id", 2},
                                                        {"sort-orders", 2},
                                                        {"default-sort-order-id", 2},
                                                        {"next-row-id", 3}});
constexpr auto kViewKeys =
    std::to_array<RequiredKey>({{"location", 1}, {"versions", 1}, {"current-version-id", 1}});

// The item of the list `list_key` whose `id_key` is what `holder` has under `wanted_key`.
Result<const Json*> Pick(const Json& metadata, std::string_view list_key, std::string_view id_key,
                         const Json& holder, std::string_view wanted_key) {
  WEIR_ASSIGN_OR_RETURN(const Json* list, Require(metadata, list_key, "", Json::Kind::kArray));
  WEIR_ASSIGN_OR_RETURN(const Json* id, Require(holder, wanted_key, "", Json::Kind::kNumber));
  for (const Json& item : list->items()) {
    if (item[id_key].AsInt().value_or(0) == id->AsInt()) return &item;
  }
  return InvalidAt(*id, "'{}' is {}, which names none of the '{}'", wanted_key, id->text(),
                   list_key);
}

Result<const Json*> ViewSchema(const Json& metadata) {
  WEIR_ASSIGN_OR_RETURN(const Json* version,
                        Pick(metadata, "versions", "version-id", metadata, "current-version-id"));
  return Pick(metadata, "schemas", "schema-id", *version, "schema-id");
}

Result<const Json*> TableSchema(const Json& metadata, int64_t version) {
  if (version == 1 && (metadata["schemas"].is_null() || metadata["current-schema-id"].is_null())) {
    return Require(metadata, "schema", "", Json::Kind::kObject);
  }
  return Pick(metadata, "schemas", "schema-id", metadata, "current-schema-id");
}

}  // namespace

Result<const Json*> CurrentSchema(const Json& metadata) {
  const bool is_view = metadata.Find("view-uuid") != nullptr;
  WEIR_ASSIGN_OR_RETURN(const Json* given, Require(metadata, "format-version", ""));
  const int64_t version = given->AsInt().value_or(0);
  if (version < 1 || version > (is_view ? 1 : 3)) {
    return Fail(ErrorKind::kUnsupported, "{}unknown 'format-version' {}; Weir reads {}",
                Place(*given, ""), ToJson(*given), is_view ? "views of 1" : "1 to 3");
  }
  WEIR_ASSIGN_OR_RETURN(const Json* schema,
                        is_view ? ViewSchema(metadata) : TableSchema(metadata, version));
  using Keys = std::span<const RequiredKey>;
  for (const auto& [key, since] : is_view ? Keys(kViewKeys) : Keys(kTableKeys)) {
    if (version >= since && metadata[key].is_null()) {
      return InvalidAt(metadata, "'{}' is missing, which format version {} requires", key, version);
    }
  }
  return schema;
}

}  // namespace weir::iceberg
