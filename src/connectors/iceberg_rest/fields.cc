#include "connectors/iceberg_rest/fields.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "formats/iceberg/scalars.h"
#include "schema/spelling.h"

namespace weir::connectors::iceberg_rest {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): JSON's depth is limited.
void CollectIds(const Json& json, std::set<int64_t>& ids) {
  for (const char* key : {"id", "element-id", "key-id", "value-id"}) {
    if (const auto id = json[key].AsInt()) ids.insert(*id);
  }
  for (const char* key : {"type", "element", "key", "value"}) {
    if (json[key].is_object()) CollectIds(json[key], ids);
  }
  for (const Json& field : json["fields"].items()) CollectIds(field, ids);
}

// NOLINTNEXTLINE(misc-no-recursion): JSON's depth is limited.
void CollectIdentifying(const Json& type, std::set<int64_t>& ids) {
  for (const Json& field : type["fields"].items()) {
    if (field["required"] != true) continue;
    const std::string name = ToLower(field["type"].text());
    if (name.empty()) {
      CollectIdentifying(field["type"], ids);
    } else if (name != "float" && name != "double" && name != "variant") {
      ids.insert(field["id"].AsInt().value_or(0));
    }
  }
}

// Hands out each of a struct's fields once.
class Unpaired {
 public:
  explicit Unpaired(const Json& type) {
    for (const Json& field : type["fields"].items()) {
      by_id_.emplace(field["id"].AsInt().value_or(0), &field);
      by_name_.emplace(field["name"].text(), &field);
      by_folded_name_.emplace(ToLower(field["name"].text()), &field);
    }
  }

  const Json* WithId(int64_t id) const { return In(by_id_, id); }
  const Json* Named(const std::string& name) const { return In(by_name_, name); }
  const Json* NamedInAnyCase(const std::string& name) const {
    return In(by_folded_name_, ToLower(name));
  }
  void Take(const Json* field) { taken_.insert(field); }

 private:
  template <typename Key>
  const Json* In(const std::map<Key, const Json*>& index, const Key& key) const {
    const auto found = index.find(key);
    return found == index.end() || taken_.contains(found->second) ? nullptr : found->second;
  }

  std::map<int64_t, const Json*> by_id_;
  std::map<std::string, const Json*> by_name_;
  std::map<std::string, const Json*> by_folded_name_;
  std::set<const Json*> taken_;
};

}  // namespace

std::set<int64_t> IdsIn(const Json& type) {
  std::set<int64_t> ids;
  CollectIds(type, ids);
  return ids;
}

bool CanIdentify(const Json& schema, const std::set<int64_t>& ids) {
  std::set<int64_t> able;
  CollectIdentifying(schema, able);
  return std::ranges::includes(able, ids);
}

std::vector<std::string> TransformsOf(const Json& metadata, int64_t id) {
  std::vector<std::string> transforms;
  const auto collect = [&](const Json& fields) {
    for (const Json& field : fields.items()) {
      if (field["source-id"] == id ||
          std::ranges::contains(field["source-ids"].items(), Json(id))) {
        transforms.push_back(field["transform"].text());
      }
    }
  };
  collect(metadata["partition-spec"]);  // of format version 1
  for (const Json& spec : metadata["partition-specs"].items()) {
    if (spec["spec-id"] == metadata["default-spec-id"]) collect(spec["fields"]);
  }
  for (const Json& order : metadata["sort-orders"].items()) {
    if (order["order-id"] == metadata["default-sort-order-id"]) collect(order["fields"]);
  }
  return transforms;
}

bool IsSameDefault(const Json& type, const Json& a, const Json& b) {
  if (a == b) return true;
  const Result<TypePtr> scalar = iceberg::ReadScalarType(type, "");
  if (a.is_null() || b.is_null() || !scalar) return false;
  if ((*scalar)->Is<FloatType>()) {
    return std::strtod(a.text().c_str(), nullptr) == std::strtod(b.text().c_str(), nullptr);
  }
  return iceberg::ReadScalarValue(**scalar, a) == iceberg::ReadScalarValue(**scalar, b);
}

std::vector<const Json*> PairFields(const Json& wanted, const Json& live, const std::string& path,
                                    const Wish& wish) {
  const std::vector<Json>& fields = wanted["fields"].items();
  std::vector<const Json*> sources(fields.size());
  Unpaired unpaired(live);
  const auto fill = [&](const auto& find) {
    for (size_t i = 0; i < fields.size(); ++i) {
      if (sources[i] == nullptr) sources[i] = find(fields[i], fields[i]["name"].text());
      unpaired.Take(sources[i]);
    }
  };
  const auto shared_id = [&](const Json& field) {
    const std::optional<int64_t> id = field["id"].AsInt();
    return id && wish.shared_ids.contains(*id) ? id : std::nullopt;
  };
  fill([&](const Json& field, const std::string&) {
    const std::optional<int64_t> id = shared_id(field);
    return id ? unpaired.WithId(*id) : nullptr;
  });
  // An old name under a new id is another column.
  fill([&](const Json& field, const std::string& name) {
    const Json* named = unpaired.Named(name);
    return named != nullptr && shared_id(*named) && !field["id"].is_null() ? nullptr : named;
  });
  if (wish.is_exact) return sources;
  fill([&](const Json&, const std::string& name) { return unpaired.NamedInAnyCase(name); });
  fill([&](const Json&, const std::string& name) -> const Json* {
    const auto aliases = wish.aliases.find(FieldPath(path, name));
    if (aliases == wish.aliases.end()) return nullptr;
    for (const std::string& alias : aliases->second) {
      if (const Json* named = unpaired.Named(alias)) return named;
    }
    return nullptr;
  });
  return sources;
}

}  // namespace weir::connectors::iceberg_rest
