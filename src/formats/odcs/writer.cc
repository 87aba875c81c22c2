#include "formats/odcs/writer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "base/yaml.h"
#include "formats/common/table_fit.h"
#include "formats/odcs/extras.h"
#include "formats/odcs/property_writer.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::odcs {
namespace {

constexpr auto kContractKeys = std::to_array<std::string_view>({"id",
                                                                "version",
                                                                "status",
                                                                "name",
                                                                "tenant",
                                                                "domain",
                                                                "tags",
                                                                "description",
                                                                "servers",
                                                                "schema",
                                                                "support",
                                                                "price",
                                                                "team",
                                                                "roles",
                                                                "slaProperties",
                                                                "slaDefaultElement",
                                                                "authoritativeDefinitions",
                                                                "customProperties",
                                                                "contractCreatedTs",
                                                                "dataProduct"});

std::optional<Shape> StandIn(const Type& type) {
  if (type.Is<FixedType>()) return BinaryType{};
  const auto* decimal = type.As<DecimalType>();
  if (decimal == nullptr || !decimal->precision) return std::nullopt;
  return DecimalStandIn(*decimal, INT32_MAX);
}

constexpr TableTarget kTarget = {
    .format = "odcs",
    .stand_in = StandIn,
    .ignores_case = true,
    .holds_member_ids = true,
    .holds_element_ids = true,
    .holds_scalar_defaults = true,
    .holds_keys = true,
    .holds_member_lengths = true,
    .holds_element_lengths = true,
    .holds_padding = true,
    .holds_tags = true,
    .holds_all_docs = true,
    .takes_value_rules = true,
    .holds_original_names = true,
    .legal_name = [](const std::string& name) { return name.empty() ? "_" : name; },
    .own_stand_in = StandIn};

struct Table {
  std::string name;
  Field root;
  Losses losses{"ODCS 3.1"};
};

Json WriteObject(Table& table, bool is_own, bool is_alone,
                 const RelationshipWriter& relationships) {
  const Field& root = table.root;
  const Json& attributes = root.type->attributes;
  std::string name(ShortName(table.name));
  if (name.empty() || relationships.IsAmbiguous(table.name)) name = table.name;
  if (const Json* logical = attributes.Find(kLogicalNameKey)) name = logical->text();
  Json object = Json::Object({{"name", name}});
  // A lone table's full name is the contract's id.
  if (!is_alone && name != table.name) object.Add("physicalName", table.name);
  object.Add("logicalType", "object");
  if (!root.doc.empty()) object.Add("description", root.doc);
  if (!root.tags.empty()) object.Add("tags", StringList(root.tags));
  table.losses.Rules("", root.constraints);
  WriteExtras(attributes, "", table.losses, object);
  object.Add("properties", PropertyWriter(table.name, is_own, relationships, table.losses)
                               .WriteMembers(*root.type->As<StructType>(), ""));
  return object;
}

void RestoreHeader(Table& first, Json& contract) {
  Json lost = Json::Object();
  for (const auto& [attribute, value] : first.root.type->attributes.members()) {
    if (!attribute.starts_with(kContractPrefix)) continue;
    const std::string key = attribute.substr(kContractPrefix.size());
    if (key == "customProperties") {
      WriteExtras(Json::Object({{key, value}}), "", first.losses, contract);
    } else if (std::ranges::contains(kContractKeys, key)) {
      contract.Set(key, value);
    } else {
      lost.Add(attribute, value);
    }
  }
  first.losses.Attributes("", lost);
}

}  // namespace

Result<Conversion> Write(const Schema& schema, const WriteOptions& options) {
  std::vector<Table> tables;
  RelationshipWriter relationships;
  size_t paths = 0;
  WEIR_RETURN_IF_ERROR(ForEachPart(schema, [&](const Schema& part) -> Status {
    Table& table = tables.emplace_back(part.name);
    WEIR_ASSIGN_OR_RETURN(table.root, FitToTable(part, kTarget, table.losses));
    relationships.AddTable(table.name, *table.root.type->As<StructType>());
    paths += Flatten({.root = table.root}).fields.size();
    if (paths <= kMaxFields) return {};
    return Fail(ErrorKind::kLimit, "the contract would have more fields than the limit of {}",
                kMaxFields);
  }));
  Json contract = NewHeader(schema.name);
  RestoreHeader(tables.front(), contract);
  if (!options.contract_id.empty()) contract.Set("id", options.contract_id);
  Conversion conversion;
  Json objects = Json::Array();
  for (Table& table : tables) {
    objects.Push(
        WriteObject(table, schema.format == kTarget.format, tables.size() == 1, relationships));
    for (Finding& loss : std::move(table.losses).Take()) {
      if (tables.size() > 1) loss.detail = Format("table {}: {}", table.name, loss.detail);
      conversion.losses.push_back(std::move(loss));
    }
  }
  // A contract that was read without objects has its empty list already.
  if (contract.Find("schema") == nullptr) contract.Add("schema", std::move(objects));
  conversion.text = ToYaml(contract);
  return conversion;
}

Json NewHeader(const std::string& id) {
  return Json::Object({{"apiVersion", "v3.1.0"},
                       {"kind", "DataContract"},
                       {"id", id},
                       {"version", "1.0.0"},
                       {"status", "active"}});
}

}  // namespace weir::odcs
