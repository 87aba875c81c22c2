#include "connectors/iceberg_rest/evolution.h"

#include <algorithm>

#include "base/text.h"
#include "compare/table_evolution.h"
#include "connectors/iceberg_rest/fields.h"
#include "connectors/iceberg_rest/iceberg_rest.h"
#include "formats/common/reading.h"
#include "formats/iceberg/scalars.h"
#include "schema/spelling.h"

namespace weir::connectors::iceberg_rest {
namespace {

constexpr int64_t kLargestFieldId = 2'147'483'447;

std::string KindOf(const Json& type) { return (type.is_string() ? type : type["type"]).text(); }

bool IsOfVersion3(const Json& type) {
  const std::string name = ToLower(type.text());
  return name.ends_with("_ns") || name.starts_with("geo") || name == "variant" || name == "unknown";
}

// Walks the wished schema beside the table's. `live` is null within what is new.
// NOLINTBEGIN(misc-no-recursion): JSON's depth is limited.
class Evolver {
 public:
  Evolver(const Json& metadata, const Json& live, const Wish& wish)
      : metadata_(metadata),
        live_(live),
        wish_(wish),
        live_ids_(IdsIn(live)),
        last_old_id_(metadata["last-column-id"].AsInt().value_or(0)),
        last_fresh_id_(last_old_id_),
        result_{.last_column_id = last_old_id_,
                .format_version = metadata["format-version"].AsInt().value_or(2)} {
    for (const int64_t id : IdsIn(wish.schema)) {
      if (CanKeep(id)) last_fresh_id_ = std::max(last_fresh_id_, id);
    }
  }

  Evolution Run() && {
    if (live_.is_null()) result_.changes.emplace_back("create the table");
    result_.schema = Struct(wish_.schema, live_, "");
    SetKey();
    return std::move(result_);
  }

 private:
  void Change(std::string what) { result_.changes.push_back(std::move(what)); }
  void Refuse(const std::string& path, std::string_view why) {
    result_.refusals.push_back(Format("{}: {}", path, why));
  }
  // For what a table that need only hold the rows can do without.
  void Forgo(const std::string& path, std::string_view why) {
    (wish_.is_exact ? result_.refusals : result_.notes).push_back(Format("{}: {}", path, why));
  }
  // An upgrade shuts out older readers, so it is left to the table's owner.
  void NeedVersion3(const std::string& path, std::string_view what) {
    if (live_.is_null()) result_.format_version = 3;
    if (result_.format_version < 3) Refuse(path, Format("{} needs format version 3", what));
  }

  // An id that was ever used would bring back a dropped column's values.
  bool CanKeep(int64_t id) const {
    return wish_.is_exact && id > last_old_id_ && id <= kLargestFieldId;
  }

  Json Id(const Json& wanted, const Json& live, const std::string& path) {
    const int64_t wished = wanted.AsInt().value_or(0);
    if (!live.is_null()) return ids_[wished] = live.AsInt().value_or(0);
    if (wish_.shared_ids.contains(wished) && live_ids_.contains(wished)) {
      Refuse(path, Format("the id {} is in use elsewhere, and no field can move", wished));
    }
    const int64_t id = CanKeep(wished) ? wished : ++last_fresh_id_;
    if (id > kLargestFieldId) Refuse(path, "no field id is left");
    result_.last_column_id = std::max(result_.last_column_id, id);
    return ids_[wished] = id;
  }

  bool IsRequired(const Json& wanted, const Json& live, const std::string& path) {
    if (live.is_null() || (wanted == true) == (live == true)) return wanted == true;
    if (live == true) {
      Change(Format("make {} optional", path));
    } else {
      Forgo(path, "an optional field cannot become required");
    }
    return false;
  }

  Json Scalar(const Json& wanted, const Json& live, const Json& id, const std::string& path) {
    const Result<TypePtr> from = iceberg::ReadScalarType(live, path);
    const Result<TypePtr> to = iceberg::ReadScalarType(wanted, path);
    constexpr auto kIceberg = Dialect::Table::kIceberg;
    if (from && to) {
      if (iceberg::ScalarTypeName(**from) == iceberg::ScalarTypeName(**to)) return live;
      if (!wish_.is_exact && TablePromotes(**to, **from, kIceberg)) return live;
    }
    if (!from || !to || !TablePromotes(**from, **to, kIceberg)) {
      Refuse(path, Format("{} cannot become {}", KindOf(live), KindOf(wanted)));
      return live;
    }
    if (!PromotionCondition(**from, **to, kIceberg).empty()) {
      NeedVersion3(path, Format("making {} {}", live.text(), wanted.text()));
      for (const std::string& transform : TransformsOf(metadata_, id.AsInt().value_or(0))) {
        if (transform != "identity" && !transform.starts_with("bucket")) continue;
        Refuse(path, Format("its {} transform would give other values", transform));
      }
    }
    Change(Format("widen {} from {} to {}", path, live.text(), wanted.text()));
    return wanted;
  }

  // Sets the members for a list's "element", or a map's "key" or "value".
  void Inner(const std::string& part, const Json& wanted, const Json& live, const std::string& path,
             Json& type) {
    const std::string id = part + "-id";
    const std::string required = part + "-required";
    type.Set(id, Id(wanted[id], live[id], path));
    type.Set(part, TypeOf(wanted[part], live[part], type[id], path));
    if (part != "key") type.Set(required, IsRequired(wanted[required], live[required], path));
  }

  Json TypeOf(const Json& wanted, const Json& live, const Json& id, const std::string& path) {
    const std::string kind = KindOf(wanted);
    if (wanted.is_string() && wanted == live) return live;
    if (live == "unknown") {
      Change(Format("give {} the type {}", path, kind));
      return TypeOf(wanted, Json(), id, path);
    }
    if (!live.is_null() && (wanted.is_string() || kind != KindOf(live))) {
      return Scalar(wanted, live, id, path);
    }
    if (IsOfVersion3(wanted)) NeedVersion3(path, kind);
    if (wanted.is_string()) return wanted;
    if (kind == "struct") return Struct(wanted, live, path);
    Json type = Json::Object({{"type", kind}});
    if (kind == "list") {
      Inner("element", wanted, live, ElementPath(path), type);
      return type;
    }
    const size_t changes = result_.changes.size();
    Inner("key", wanted, live, KeyPath(path), type);
    if (result_.changes.size() > changes) Refuse(path, "a map's key cannot change");
    Inner("value", wanted, live, ValuePath(path), type);
    return type;
  }

  Json NewField(const Json& wanted, bool has_rows, const std::string& path) {
    Json field =
        wish_.is_exact ? wanted : MembersExcept(wanted, {"initial-default", "write-default"});
    const bool has_initial = !field["initial-default"].is_null();
    const bool has_write = !field["write-default"].is_null();
    if (has_initial || has_write) NeedVersion3(path, "a default");
    const bool may_be_required = !has_rows || (has_initial && has_write);
    if (wanted["required"] == true && !may_be_required) {
      Forgo(path, "a new field without defaults cannot be required");
    }
    if (has_rows) Change(Format("add {} ({})", path, KindOf(wanted["type"])));
    field.Set("required", wanted["required"] == true && may_be_required);
    field.Set("id", Id(wanted["id"], Json(), path));
    field.Set("type", TypeOf(wanted["type"], Json(), field["id"], path));
    return field;
  }

  Json OldField(const Json& wanted, const Json& live, const std::string& path) {
    Json field = live;
    const auto take = [&](std::string_view key, std::string change) {
      field = MembersExcept(field, {key});
      if (!wanted[key].is_null()) field.Set(key, wanted[key]);
      Change(std::move(change));
    };
    const std::string& name = live["name"].text();
    if (wish_.is_exact ? wanted["name"] != name
                       : !EqualsIgnoringCase(wanted["name"].text(), name)) {
      take("name", Format("rename {} to {}", name, path));
    }
    const std::string& doc = wanted["doc"].text();
    if (doc != live["doc"].text() && (wish_.is_exact || !doc.empty())) {
      take("doc", Format("set the doc of {}", path));
    }
    field.Set("id", Id(wanted["id"], live["id"], path));
    field.Set("type", TypeOf(wanted["type"], live["type"], live["id"], path));
    field.Set("required", IsRequired(wanted["required"], live["required"], path));
    const auto differs = [&](const char* key) {
      return wish_.is_exact && !IsSameDefault(wanted["type"], wanted[key], live[key]);
    };
    if (differs("initial-default")) Refuse(path, "an initial-default cannot change");
    if (differs("write-default")) {
      NeedVersion3(path, "a default");
      take("write-default", Format("set the write-default of {}", path));
    }
    return field;
  }

  // Whether a field that the wish lacks goes.
  bool Drops(const Json& live, const std::string& path) {
    if (!wish_.droppable.contains(path)) {
      Forgo(path, "it is not in this version, and is dropped only with --drop-column");
      return false;
    }
    for (const int64_t id : IdsIn(live)) {
      if (TransformsOf(metadata_, id).empty()) continue;
      Refuse(path, "the table is partitioned or sorted by it");
    }
    Change("drop " + path);
    return true;
  }

  Json Struct(const Json& wanted, const Json& live, const std::string& path) {
    const std::vector<const Json*> sources = PairFields(wanted, live, path, wish_);
    const std::vector<Json>& old = live["fields"].items();
    // Each with its place in the table's order, in which new ones come last.
    std::vector<std::pair<size_t, Json>> fields;
    std::vector<size_t> places;
    for (size_t i = 0; i < sources.size(); ++i) {
      const Json& field = wanted["fields"].items()[i];
      const std::string inner = FieldPath(path, field["name"].text());
      if (sources[i] == nullptr) {
        fields.emplace_back(old.size(), NewField(field, !live.is_null(), inner));
      } else {
        places.push_back(sources[i] - old.data());
        fields.emplace_back(places.back(), OldField(field, *sources[i], inner));
      }
    }
    const std::set<size_t> paired(places.begin(), places.end());
    for (size_t i = 0; i < old.size(); ++i) {
      if (paired.contains(i) || Drops(old[i], FieldPath(path, old[i]["name"].text()))) continue;
      fields.emplace_back(i, old[i]);
    }
    if (!wish_.is_exact) {
      std::ranges::stable_sort(fields, {}, &std::pair<size_t, Json>::first);
    } else if (!std::ranges::is_sorted(places)) {
      Change(path.empty() ? "reorder the columns" : "reorder the fields of " + path);
    }
    Json list = Json::Array();
    for (auto& [place, field] : fields) list.Push(std::move(field));
    return Json::Object({{"type", "struct"}, {"fields", std::move(list)}});
  }

  void SetKey() {
    const std::string path = "identifier-field-ids";
    std::set<int64_t> old;
    for (const Json& id : live_[path].items()) old.insert(id.AsInt().value_or(0));
    std::set<int64_t> key;
    for (const Json& id : wish_.schema[path].items()) key.insert(ids_[id.AsInt().value_or(0)]);
    if (!wish_.is_exact && (key.empty() || !CanIdentify(result_.schema, key))) key = old;
    if (!CanIdentify(result_.schema, key)) {
      Refuse(path, "each must be a required scalar, no float, and within required structs alone");
    }
    if (key != old && !live_.is_null()) Change("set the identifier fields");
    result_.schema.Add(path, Json::Array({key.begin(), key.end()}));
  }

  const Json& metadata_;
  const Json& live_;
  const Wish& wish_;
  const std::set<int64_t> live_ids_;
  const int64_t last_old_id_;
  int64_t last_fresh_id_;
  std::map<int64_t, int64_t> ids_;  // the table's, by the wish's
  Evolution result_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Result<Evolution> Evolve(const Json& metadata, const Wish& wish) {
  WEIR_ASSIGN_OR_RETURN(const Json live, metadata.is_null() ? Json() : SchemaIn(metadata));
  return Evolver(metadata, live, wish).Run();
}

}  // namespace weir::connectors::iceberg_rest
