#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "formats/common/table_fit.h"
#include "formats/iceberg/iceberg.h"
#include "formats/iceberg/scalars.h"
#include "schema/spelling.h"

namespace weir::iceberg {
namespace {

std::optional<Shape> StandIn(const Type& type) {
  if (type.Is<EnumType>()) return StringType{};
  if (type.Is<IntervalType>()) return BinaryType{};
  if (const auto* integer = type.As<IntegerType>();
      integer != nullptr && (!integer->is_signed || integer->bits < 32)) {
    return WidenInteger(*integer);
  }
  if (const auto* decimal = type.As<DecimalType>(); decimal != nullptr && !FitsTable(*decimal)) {
    return StringType{};
  }
  if (const auto* time = type.As<TimeType>(); time != nullptr && time->unit != TimeUnit::kMicros) {
    return TimeType{};
  }
  if (const auto* stamp = type.As<TimestampType>();
      stamp != nullptr && stamp->unit == TimeUnit::kMillis) {
    return TimestampType{.is_instant = stamp->is_instant};
  }
  return std::nullopt;
}

constexpr TableTarget kTarget = {.format = "iceberg",
                                 .stand_in = StandIn,
                                 .holds_member_ids = true,
                                 .holds_element_ids = true,
                                 .holds_scalar_defaults = true,
                                 .holds_keys = true};

void CollectIds(const Field& field, std::unordered_set<int64_t>& ids) {
  if (field.id) ids.insert(*field.id);
  if (const auto* members = field.type->As<StructType>()) {
    for (const Field& member : members->fields) CollectIds(member, ids);
  } else if (const auto* list = field.type->As<ListType>()) {
    CollectIds(list->element, ids);
  } else if (const auto* map = field.type->As<MapType>()) {
    CollectIds(map->key, ids);
    CollectIds(map->value, ids);
  }
}

class Writer {
 public:
  explicit Writer(Losses& losses) : losses_(losses) {}

  Json Write(const Field& root) {
    CollectIds(root, unclaimed_);
    // Above the ids in use, since one below them may have been a dropped column's.
    for (const int64_t id : unclaimed_) {
      if (id <= kLargestId) last_id_ = std::max(last_id_, id);
    }
    Json fields = WriteFields(*root.type->As<StructType>(), "");
    Json schema = Json::Object({{"type", "struct"}, {"schema-id", 0}});
    Json identifiers = Json::Array();
    for (const auto& [position, id] : key_ids_) identifiers.Push(id);
    if (!key_ids_.empty()) schema.Add("identifier-field-ids", std::move(identifiers));
    schema.Add("fields", std::move(fields));
    return schema;
  }

 private:
  // Iceberg reserves those above for its metadata columns.
  static constexpr int64_t kLargestId = 2'147'483'447;

  int64_t ClaimId(const Field& field, const std::string& path) {
    const bool keeps =
        field.id && std::in_range<int32_t>(*field.id) && unclaimed_.erase(*field.id) > 0;
    const int64_t id = keeps ? *field.id : ++last_id_;
    if (field.id && !keeps) {
      losses_.Add("id", path,
                  Format("the field id {} is taken or too large; written as {}", *field.id, id));
    }
    if (const auto position = field.constraints.key_position) key_ids_.emplace(*position, id);
    return id;
  }

  Json WriteType(const Type& type, const std::string& path) {
    Json json = Json::Object({{"type", TypeName(type)}});
    if (const auto* members = type.As<StructType>()) {
      json.Add("fields", WriteFields(*members, path));
    } else if (const auto* list = type.As<ListType>()) {
      json.Add("element-id", ClaimId(list->element, ElementPath(path)));
      json.Add("element", WriteType(*list->element.type, ElementPath(path)));
      json.Add("element-required", !list->element.nullable);
    } else if (const auto* map = type.As<MapType>()) {
      json.Add("key-id", ClaimId(map->key, KeyPath(path)));
      const int64_t value_id = ClaimId(map->value, ValuePath(path));
      json.Add("key", WriteType(*map->key.type, KeyPath(path)));
      json.Add("value-id", value_id);
      json.Add("value", WriteType(*map->value.type, ValuePath(path)));
      json.Add("value-required", !map->value.nullable);
    } else {
      return ScalarTypeName(type);
    }
    return json;
  }

  // As in Iceberg's libraries, a struct's fields are numbered before what is inside them.
  Json WriteFields(const StructType& members, const std::string& path) {
    std::vector<Json> fields;
    fields.reserve(members.fields.size());
    for (const Field& field : members.fields) {
      fields.push_back(Json::Object({{"id", ClaimId(field, FieldPath(path, field.name))},
                                     {"name", field.name},
                                     {"required", !field.nullable}}));
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      const Field& field = members.fields[i];
      fields[i].Add("type", WriteType(*field.type, FieldPath(path, field.name)));
      if (!field.doc.empty()) fields[i].Add("doc", field.doc);
      if (field.default_value) {
        fields[i].Add("initial-default", *field.default_value);
        if (field.attributes.Find("write-default") == nullptr) {
          fields[i].Add("write-default", *field.default_value);
        }
      }
      for (const auto& [key, value] : field.attributes.members()) {
        if (!value.is_null()) fields[i].Add(key, value);
      }
    }
    return Json::Array(std::move(fields));
  }

  Losses& losses_;
  std::unordered_set<int64_t> unclaimed_;
  int64_t last_id_ = 0;
  std::map<int64_t, int64_t> key_ids_;  // by position
};

}  // namespace

Result<Conversion> Write(const Schema& schema) {
  Losses losses("Iceberg");
  WEIR_ASSIGN_OR_RETURN(const Field root, FitToTable(schema, kTarget, losses));
  std::string text = ToPrettyJson(Writer(losses).Write(root));
  return Conversion{std::move(text), std::move(losses).Take()};
}

}  // namespace weir::iceberg
