#include "contract/contract.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "base/yaml.h"
#include "contract/custom_properties.h"
#include "contract/fields.h"
#include "contract/quality.h"
#include "contract/type_options.h"

namespace weir {
namespace {

// One list serves 3.0 to 3.2: files in the field mix their keys.
// clang-format off
constexpr auto kContractKeys = std::to_array<std::string_view>({
    "apiVersion", "kind", "id", "version", "status", "name", "tenant", "domain", "tags",
    "description", "servers", "schema", "support", "price", "team", "roles", "slaProperties",
    "authoritativeDefinitions", "customProperties", "contractCreatedTs", "dataProduct",
    "slaDefaultElement", "context"});
constexpr auto kSharedKeys = std::to_array<std::string_view>({
    "name", "id", "physicalName", "physicalType", "logicalType", "description", "businessName",
    "tags", "properties", "quality", "relationships", "authoritativeDefinitions",
    "customProperties", "deprecated", "synonyms", "context"});
constexpr auto kObjectKeys = std::to_array<std::string_view>({"dataGranularityDescription"});
constexpr auto kPropertyKeys = std::to_array<std::string_view>({
    "logicalTypeOptions", "required", "unique", "primaryKey", "primaryKeyPosition", "partitioned",
    "partitionKeyPosition", "classification", "encryptedName", "criticalDataElement", "examples",
    "transformSourceObjects", "transformLogic", "transformDescription", "items", "enum", "map",
    "semanticType"});
// clang-format on

// What a property takes from those around it.
struct Scope {
  Action on_fail = Action::kReject;
  size_t depth = 0;
  bool in_primary_key = false;
  bool in_map_key = false;
};

Status ReadNames(const Json& mapping, Property& property) {
  property.line = mapping.line();
  WEIR_ASSIGN_OR_RETURN(property.id, fields::Text(mapping, "id"));
  WEIR_ASSIGN_OR_RETURN(property.name, fields::Text(mapping, "name"));
  WEIR_ASSIGN_OR_RETURN(property.physical_name, fields::Text(mapping, "physicalName"));
  WEIR_ASSIGN_OR_RETURN(property.type.physical, fields::Text(mapping, "physicalType"));
  if (property.physical_name.empty()) property.physical_name = property.name;
  return {};
}

Status ReadConstraints(const Json& mapping, Property& property) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> required, fields::Flag(mapping, "required"));
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> unique, fields::Flag(mapping, "unique"));
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> in_key, fields::Flag(mapping, "primaryKey"));
  if (in_key == true) {
    property.key_position = fields::Count(mapping["primaryKeyPosition"], "primaryKeyPosition")
                                .value_or(std::numeric_limits<int>::max());
  }
  if (required == true || in_key == true) {
    property.rules.push_back({"required", property.line, property.on_fail, RuleKind::kRow});
  }
  if (unique == true) {
    property.rules.push_back({"unique", property.line, property.on_fail, RuleKind::kUnique});
  }
  return {};
}

class Reader {
 public:
  Result<Property> ReadObject(const Json& mapping, const CustomProperties& defaults) {
    WEIR_RETURN_IF_ERROR(fields::AllowOnly(mapping, "an object", {kSharedKeys, kObjectKeys}));
    WEIR_RETURN_IF_ERROR(fields::RequiredText(mapping, "name", "an object"));
    WEIR_RETURN_IF_ERROR(
        RefuseStrayProperties(mapping, {"properties", "quality", "relationships"}));
    Property object;
    WEIR_RETURN_IF_ERROR(ReadNames(mapping, object));
    WEIR_ASSIGN_OR_RETURN(const auto own, ReadCustomProperties(mapping, Holder::kContractOrObject));
    object.on_fail = own.on_fail.value_or(defaults.on_fail.value_or(Action::kReject));
    object.max_failed = own.max_failed.value_or(defaults.max_failed.value_or(Threshold()));
    WEIR_RETURN_IF_ERROR(ReadMembers(mapping, {.on_fail = object.on_fail}, object));
    WEIR_RETURN_IF_ERROR(ReadQuality(mapping, /*is_object=*/true, object));
    WEIR_RETURN_IF_ERROR(ReadRelationships(mapping, /*is_object=*/true, object));
    return object;
  }

 private:
  Result<Property> ReadProperty(const Json& mapping, Scope scope) {
    WEIR_RETURN_IF_ERROR(fields::AllowOnly(mapping, "a property", {kSharedKeys, kPropertyKeys}));
    if (++scope.depth > kMaxNesting || ++count_ > kMaxFields) {
      return Fail(ErrorKind::kLimit, "line {}: beyond the limit of {} properties and {} levels",
                  mapping.line(), kMaxFields, kMaxNesting);
    }
    WEIR_RETURN_IF_ERROR(RefuseStrayProperties(
        mapping, {"properties", "quality", "relationships", "items", "map", "examples"}));
    Property property;
    WEIR_RETURN_IF_ERROR(ReadNames(mapping, property));
    WEIR_ASSIGN_OR_RETURN(auto custom, ReadCustomProperties(mapping, Holder::kProperty));
    property.on_fail = scope.on_fail = custom.on_fail.value_or(scope.on_fail);
    property.protection = std::move(custom.protection);
    property.type.precision = custom.precision;
    property.type.scale = custom.scale;
    WEIR_RETURN_IF_ERROR(ReadConstraints(mapping, property));
    scope.in_primary_key |= property.key_position.has_value();
    if (property.protection) WEIR_RETURN_IF_ERROR(Admit(*property.protection, mapping, scope));
    WEIR_RETURN_IF_ERROR(ReadMembers(mapping, scope, property));
    WEIR_RETURN_IF_ERROR(ReadContents(mapping, scope, property));
    WEIR_RETURN_IF_ERROR(ReadTypeOptions(mapping, property));
    WEIR_RETURN_IF_ERROR(ReadQuality(mapping, /*is_object=*/false, property));
    WEIR_RETURN_IF_ERROR(ReadRelationships(mapping, /*is_object=*/false, property));
    return property;
  }

  Status ReadMembers(const Json& mapping, Scope scope, Property& parent) {
    WEIR_ASSIGN_OR_RETURN(const auto entries, fields::List(mapping, "properties"));
    parent.is_open = entries.empty();
    std::set<std::string> names;
    for (const Json& entry : entries) {
      WEIR_ASSIGN_OR_RETURN(Property member, ReadProperty(entry, scope));
      if (member.name.empty()) return InvalidAt(entry, "a property needs 'name'");
      if (!names.insert(ToLower(member.physical_name)).second) {
        return InvalidAt(entry, "the property '{}' is given twice", member.physical_name);
      }
      parent.properties.push_back(std::move(member));
    }
    return {};
  }

  Status ReadContents(const Json& mapping, Scope scope, Property& parent) {
    if (const Json& items = mapping["items"]; !items.is_null()) {
      WEIR_ASSIGN_OR_RETURN(parent.items.emplace_back(), ReadProperty(items, scope));
    }
    const Json& map = mapping["map"];
    if (map.is_null()) return {};
    constexpr std::array<std::string_view, 2> kSides = {"key", "value"};
    WEIR_RETURN_IF_ERROR(fields::AllowOnly(map, "a map", {kSides}));
    for (const std::string_view side : kSides) {
      Scope inner = scope;
      inner.in_map_key |= side == "key";
      WEIR_ASSIGN_OR_RETURN(parent.entry.emplace_back(),
                            ReadProperty(map[side].is_null() ? Json::Object() : map[side], inner));
    }
    return {};
  }

  Status Admit(const Protection& protection, const Json& where, Scope scope) {
    if (scope.in_map_key) return InvalidAt(where, "a map's keys cannot be protected");
    if (protection.method == Method::kMask) {
      if (!scope.in_primary_key) return {};
      return InvalidAt(where, "mask is refused in a primary key: it makes different values equal");
    }
    const Method first =
        methods_.try_emplace(KeyVariable(protection.key), protection.method).first->second;
    if (first == protection.method) return {};
    return InvalidAt(where, "the key '{}' is used for both {} and {}; a key serves one method",
                     protection.key, MethodName(first), MethodName(protection.method));
  }

  size_t count_ = 0;
  std::map<std::string, Method> methods_;
};

Result<Json> ParseDocument(std::string_view bytes) {
  if (bytes.size() > kMaxSchemaBytes) {
    return Fail(ErrorKind::kLimit, "beyond the limit of {} MiB", kMaxSchemaBytes >> 20);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  // YAML holds JSON, but for its escapes of characters beyond 16 bits.
  if (Trim(text).starts_with('{')) {
    if (Result<Json> json = ParseJson(text)) return json;
  }
  return ParseYaml(text);
}

// The version's minor number.
Result<int> ReadHeader(const Json& document) {
  if (document["kind"].text() != "DataContract") {
    return InvalidAt(document, "not an ODCS contract: it needs 'kind: DataContract'");
  }
  WEIR_ASSIGN_OR_RETURN(const auto text,
                        fields::RequiredText(document, "apiVersion", "a contract"));
  for (const int minor : {0, 1, 2}) {
    if (!text.starts_with(Format("v3.{}.", minor))) continue;
    WEIR_RETURN_IF_ERROR(fields::AllowOnly(document, "the contract", {kContractKeys}));
    if (minor < 2) WEIR_RETURN_IF_ERROR(fields::RequiredText(document, "status", "a contract"));
    return minor;
  }
  return Fail(ErrorKind::kUnsupported, "line {}: apiVersion is '{}'; Weir reads v3.0.0 to v3.2.x",
              document["apiVersion"].line(), text);
}

}  // namespace

Result<Contract> ReadContract(std::string_view bytes) {
  WEIR_ASSIGN_OR_RETURN(const Json document, ParseDocument(bytes));
  WEIR_ASSIGN_OR_RETURN(const int minor, ReadHeader(document));
  WEIR_RETURN_IF_ERROR(RefuseStrayProperties(document, {"schema"}));
  Contract contract{.has_timestamps = minor > 0};
  WEIR_ASSIGN_OR_RETURN(contract.id, fields::RequiredText(document, "id", "a contract"));
  WEIR_ASSIGN_OR_RETURN(contract.version, fields::RequiredText(document, "version", "a contract"));
  WEIR_ASSIGN_OR_RETURN(const auto custom,
                        ReadCustomProperties(document, Holder::kContractOrObject));
  WEIR_ASSIGN_OR_RETURN(const auto entries, fields::List(document, "schema"));
  Reader reader;
  for (const Json& entry : entries) {
    WEIR_ASSIGN_OR_RETURN(contract.objects.emplace_back(), reader.ReadObject(entry, custom));
  }
  return contract;
}

Result<const Property*> FindObject(const Contract& contract, std::string_view name) {
  if (contract.objects.empty()) return Invalid("the contract has no object under 'schema'");
  std::vector<const Property*> found;
  std::vector<std::string> names;
  for (const Property& object : contract.objects) {
    names.push_back(object.name);
    if (name.empty() || EqualsIgnoringCase(name, object.name) ||
        EqualsIgnoringCase(name, object.physical_name)) {
      found.push_back(&object);
    }
  }
  if (found.size() == 1) return found[0];
  if (found.empty()) {
    return Fail(ErrorKind::kNotFound, "the contract has no object '{}'; it has {}", name,
                Join(names, ", "));
  }
  if (!name.empty()) return Invalid("the contract has more than one object '{}'", name);
  return Invalid("the contract has several objects ({}); name one, as in '{}#{}'",
                 Join(names, ", "), contract.id, names[0]);
}

}  // namespace weir
