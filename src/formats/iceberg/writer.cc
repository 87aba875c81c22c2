#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/common/table_fit.h"
#include "formats/iceberg/iceberg.h"
#include "formats/iceberg/scalars.h"
#include "schema/spelling.h"
#include "schema/values.h"
#include "schema/walk.h"

namespace weir::iceberg {
namespace {

std::optional<Shape> OwnStandIn(const Type& type) {
  if (type.Is<EnumType>()) return StringType{};
  if (type.Is<IntervalType>()) return BinaryType{};
  if (const auto* integer = type.As<IntegerType>();
      integer != nullptr && (!integer->is_signed || integer->bits < 32)) {
    return WidenInteger(*integer);
  }
  if (const auto* decimal = type.As<DecimalType>()) return DecimalStandIn(*decimal);
  if (const auto* fixed = type.As<FixedType>(); fixed && !std::in_range<int32_t>(fixed->size)) {
    return BinaryType{};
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

// PyIceberg needs a reference system in quotes, which Iceberg's Java library takes for a part of
// its name. Only the default one can be written for both.
std::optional<Shape> StandIn(const Type& type) {
  const auto* geometry = type.As<GeometryType>();
  if (geometry == nullptr || geometry->parameters.empty()) return OwnStandIn(type);
  const std::string system = ToUpper(geometry->parameters);
  for (const std::string name : {"OGC:CRS84", "EPSG:4326", "SRID:4326", "4326"}) {
    if (system == name || system == name + ", SPHERICAL") {
      return GeometryType{geometry->is_geography};
    }
  }
  return BinaryType{};
}

// Most formats' variant is JSON text. As a string, it needs no table of format version 3.
std::optional<Shape> StandInForJson(const Type& type) {
  return type.Is<VariantType>() ? StringType{} : StandIn(type);
}

// Whether the format's variant is the binary one that Iceberg has.
bool HasBinaryVariant(std::string_view format) {
  return format == "avro" || format == "spark" || format == "parquet";
}

// Iceberg's Java library needs exactly a decimal's scale. Nothing if the value has more digits.
std::optional<Json> SpellDefault(const Type& type, const Json& value) {
  const auto* decimal = type.As<DecimalType>();
  if (decimal == nullptr) return value;
  const std::optional<std::string> bytes = DecimalBytes(value.text(), decimal->scale, {});
  return bytes ? DecimalText(*bytes, decimal->scale) : std::nullopt;
}

constexpr TableTarget kTarget = {.format = "iceberg",
                                 .stand_in = StandIn,
                                 .holds_member_ids = true,
                                 .holds_element_ids = true,
                                 .holds_scalar_defaults = true,
                                 .holds_keys = true,
                                 .own_stand_in = OwnStandIn};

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

// Where a field stands.
struct Place {
  std::string path;
  bool in_every_row = true;  // it is reached through required structs alone
};

struct KeyPart {
  int64_t position;
  int64_t id;
  std::string path;
  bool can_identify;
};

class Writer {
 public:
  Writer(bool is_own, Losses& losses) : is_own_(is_own), losses_(losses) {}

  Json Write(const Field& root) {
    CollectIds(root, given_);
    // Above the ids in use, since one below them may have been a dropped column's.
    for (const int64_t id : given_) {
      if (id <= kLargestId) last_id_ = std::max(last_id_, id);
    }
    Json fields = WriteFields(*root.type->As<StructType>(), {});
    Json schema = Json::Object({{"type", "struct"}, {"schema-id", 0}});
    if (Json ids = Identifiers(); !ids.items().empty()) {
      schema.Add("identifier-field-ids", std::move(ids));
    }
    schema.Add("fields", std::move(fields));
    return schema;
  }

 private:
  // Iceberg reserves those above for its metadata columns.
  static constexpr int64_t kLargestId = 2'147'483'447;

  int64_t NewId() {
    do {
      last_id_ = last_id_ % kLargestId + 1;
    } while (given_.contains(last_id_));
    return last_id_;
  }

  int64_t ClaimId(const Field& field, const Place& place) {
    const bool keeps =
        field.id && std::in_range<int32_t>(*field.id) && kept_.insert(*field.id).second;
    const int64_t id = keeps ? *field.id : NewId();
    if (field.id && !keeps) {
      losses_.Add("id", place.path,
                  Format("the field id {} is taken or too large; written as {}", *field.id, id));
    }
    if (const auto position = field.constraints.key_position) {
      const Type& type = *field.type;
      const bool is_exact = !IsContainer(type) && !type.Is<FloatType>() && !type.Is<VariantType>();
      key_.push_back({*position, id, place.path, place.in_every_row && is_exact});
    }
    return id;
  }

  // A part of a key is no key, so it is written whole or not at all.
  Json Identifiers() {
    std::ranges::stable_sort(key_, {}, &KeyPart::position);
    const bool is_valid = std::ranges::all_of(key_, &KeyPart::can_identify);
    Json ids = Json::Array();
    for (const KeyPart& part : key_) {
      if (!is_valid) {
        losses_.NoPlace("key", part.path, "a key with an optional, repeated, nested or float part");
        continue;
      }
      ids.Push(part.id);
      if (std::cmp_not_equal(part.position, ids.items().size())) {
        losses_.NoPlace("key", part.path, Format("the position {} in the key", part.position));
      }
    }
    return ids;
  }

  Json WriteType(const Field& field, const Place& place) {
    const Type& type = *field.type;
    Json json = Json::Object({{"type", TypeName(type)}});
    if (const auto* members = type.As<StructType>()) {
      json.Add("fields", WriteFields(*members, place));
    } else if (const auto* list = type.As<ListType>()) {
      const Place element{ElementPath(place.path), false};
      json.Add("element-id", ClaimId(list->element, element));
      json.Add("element", WriteType(list->element, element));
      json.Add("element-required", !list->element.nullable);
    } else if (const auto* map = type.As<MapType>()) {
      const Place key{KeyPath(place.path), false};
      const Place value{ValuePath(place.path), false};
      json.Add("key-id", ClaimId(map->key, key));
      const int64_t value_id = ClaimId(map->value, value);
      json.Add("key", WriteType(map->key, key));
      json.Add("value-id", value_id);
      json.Add("value", WriteType(map->value, value));
      json.Add("value-required", !map->value.nullable);
    } else if (is_own_ && type.Is<GeometryType>() && ParseGeometry(field.source_type)) {
      return field.source_type;  // with or without quotes, as its library needs
    } else {
      return ScalarTypeName(type);
    }
    return json;
  }

  static Place PlaceOf(const Field& member, const Place& parent) {
    return {SourcePath(parent.path, member), parent.in_every_row && !member.nullable};
  }

  // As in Iceberg's libraries, a struct's fields are numbered before what is inside them.
  Json WriteFields(const StructType& members, const Place& place) {
    std::vector<Json> fields;
    fields.reserve(members.fields.size());
    for (const Field& field : members.fields) {
      fields.push_back(Json::Object({{"id", ClaimId(field, PlaceOf(field, place))},
                                     {"name", field.name},
                                     {"required", !field.nullable}}));
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      const Field& field = members.fields[i];
      fields[i].Add("type", WriteType(field, PlaceOf(field, place)));
      if (!field.doc.empty()) fields[i].Add("doc", field.doc);
      if (field.default_value) WriteDefault(field, SourcePath(place.path, field), fields[i]);
      for (const auto& [key, value] : field.attributes.members()) {
        if (!value.is_null()) fields[i].Add(key, value);
      }
    }
    return Json::Array(std::move(fields));
  }

  void WriteDefault(const Field& field, const std::string& path, Json& member) {
    const std::optional<Json> value = SpellDefault(*field.type, *field.default_value);
    if (!value) {
      return losses_.NoPlace("default", path, "the default " + ToJson(*field.default_value));
    }
    member.Add("initial-default", *value);
    if (field.attributes.Find("write-default") == nullptr) member.Add("write-default", *value);
  }

  bool is_own_;
  Losses& losses_;
  std::unordered_set<int64_t> given_;
  std::unordered_set<int64_t> kept_;
  int64_t last_id_ = 0;
  std::vector<KeyPart> key_;
};

}  // namespace

Result<Conversion> Write(const Schema& schema) {
  Losses losses("Iceberg");
  TableTarget target = kTarget;
  if (!HasBinaryVariant(schema.format)) target.stand_in = StandInForJson;
  WEIR_ASSIGN_OR_RETURN(const Field root, FitToTable(schema, target, losses));
  std::string text = ToPrettyJson(Writer(schema.format == kTarget.format, losses).Write(root));
  return Conversion{std::move(text), std::move(losses).Take()};
}

}  // namespace weir::iceberg
