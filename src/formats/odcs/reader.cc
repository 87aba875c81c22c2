#include "formats/odcs/reader.h"

#include <map>
#include <utility>

#include "formats/common/writing.h"
#include "formats/odcs/extras.h"
#include "formats/odcs/property_reader.h"
#include "formats/odcs/relationships.h"
#include "formats/odcs/writer.h"
#include "schema/spelling.h"

namespace weir::odcs {
namespace {

Status CheckHeader(const Json& contract) {
  if (contract["kind"].text() != "DataContract") {
    return InvalidAt(contract, "not an ODCS contract: it needs 'kind: DataContract'");
  }
  WEIR_ASSIGN_OR_RETURN(const Json* version, Require(contract, "apiVersion", ""));
  for (const std::string_view known : {"v3.0.", "v3.1.", "v3.2."}) {
    if (!version->text().starts_with(known)) continue;
    if (contract["schema"].is_null()) return {};
    return Require(contract, "schema", "", Json::Kind::kArray).transform([](const Json*) {});
  }
  return Fail(ErrorKind::kUnsupported, "{}apiVersion is '{}'; Weir reads v3.0.0 to v3.2.x",
              Place(*version, ""), version->text());
}

class Reader {
 public:
  explicit Reader(const Json& contract)
      : contract_(contract), objects_(contract["schema"].items()) {}

  Result<Reading> Read() && {
    Schema schema{.format = "odcs"};
    WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> names, NameObjects());
    for (size_t i = 0; i < names.size(); ++i) {
      Result<Type> table = ReadObject(objects_[i], names[i]);
      WEIR_ASSIGN_OR_RETURN(Type type, names.size() > 1 ? In(names[i], table) : table);
      if (i == 0) AddHeader(names[0], type.attributes);
      schema.named_types.emplace(names[i], MakeType(std::move(type)));
    }
    if (names.empty()) {
      warnings_.push_back({"no_objects", "", "the contract has no object under 'schema'"});
      schema.name = contract_["id"].text();
      Type nothing{.shape = StructType{}};
      AddHeader(schema.name, nothing.attributes);
      schema.root.type = MakeType(std::move(nothing));
    } else {
      schema.name = names[0];
      schema.root.type = schema.named_types.at(names[0]);
      schema.root.doc = schema.root.type->doc;
    }
    if (names.size() == 1) schema.root.tags = ReadTags(objects_[0]);
    if (names.size() > 1) schema.parts = names;
    return Reading{std::move(schema), contract_, std::move(warnings_)};
  }

 private:
  // An object's name, or one that ends in it: its physicalName, or a lone object's contract's id.
  Result<std::vector<std::string>> NameObjects() {
    UniqueNames taken;
    std::vector<std::string> names;
    for (const Json& object : objects_) {
      WEIR_RETURN_IF_ERROR(Require(object, "name", ""));
      std::string name = object["name"].text();
      if (name.empty()) return InvalidAt(object, "an object's 'name' must be text");
      const std::string end = "." + name;
      if (objects_.size() == 1 && contract_["id"].text().ends_with(end))
        name = contract_["id"].text();
      if (object["physicalName"].text().ends_with(end)) name = object["physicalName"].text();
      names.push_back(taken.Claim(name));
      if (names.back() != name) {
        warnings_.push_back(
            {"duplicate_name", "",
             Format("two objects are named {}; one is read as {}", name, names.back())});
      }
      relationships_.AddObject(object, names.back());
    }
    return names;
  }

  Result<Type> ReadObject(const Json& object, const std::string& name) {
    WEIR_RETURN_IF_ERROR(CheckKinds(object, ""));
    WEIR_ASSIGN_OR_RETURN(StructType columns, properties_.ReadMembers(object, "", 0));
    Json extras = ReadExtras(object, "", warnings_);
    MoveForeignKeys(name, columns, extras);
    const std::string& logical = object["name"].text();
    if (logical != ShortName(name)) extras.Set(kLogicalNameKey, logical);
    const std::string& physical = object["physicalName"].text();
    if (!physical.empty() && physical != (objects_.size() > 1 ? name : logical)) {
      extras.Set("physicalName", physical);
    }
    if (!object["physicalType"].text().empty()) extras.Set("physicalType", object["physicalType"]);
    // Only a schema's root has a field for them.
    if (objects_.size() > 1 && !object["tags"].items().empty()) extras.Set("tags", object["tags"]);
    return Type{.shape = std::move(columns),
                .name = name,
                .doc = object["description"].text(),
                .attributes = std::move(extras)};
  }

  // An object's relationship from one column is that column's.
  void MoveForeignKeys(const std::string& table, StructType& columns, Json& extras) const {
    std::map<std::string_view, Field*> by_name;
    for (Field& field : columns.fields) by_name.emplace(field.name, &field);
    Json others = Json::Array();
    for (const Json& relationship : extras["relationships"].items()) {
      const auto source = relationships_.Source(relationship, table);
      const auto target = relationships_.PlainTarget(relationship);
      const auto found = source && target ? by_name.find(*source) : by_name.end();
      if (found != by_name.end() && found->second->constraints.references.empty() &&
          !HasAny(found->second->attributes, {"relationships"})) {
        found->second->constraints.references = *target;
      } else {
        others.Push(relationship);
      }
    }
    extras = MembersExcept(extras, {"relationships"});
    if (!others.items().empty()) extras.Add("relationships", std::move(others));
  }

  // What differs from the contract that would be started for this schema.
  void AddHeader(const std::string& name, Json& attributes) const {
    const Json usual = NewHeader(name);
    for (const auto& [key, value] : contract_.members()) {
      const bool is_read = key == "apiVersion" || (key == "schema" && !objects_.empty());
      if (is_read || value.is_null() || value == usual[key]) continue;
      // YAML reads `version: 1.0` as a number.
      attributes.Add(std::string(kContractPrefix) + key, usual.Find(key) ? value.text() : value);
    }
    if (objects_.empty()) attributes.Set(std::string(kContractPrefix) + "schema", Json::Array());
  }

  const Json& contract_;
  const std::vector<Json>& objects_;
  std::vector<Finding> warnings_;
  RelationshipReader relationships_;
  PropertyReader properties_{!contract_["apiVersion"].text().starts_with("v3.0."), relationships_,
                             warnings_};
};

}  // namespace

Result<Reading> Read(const Json& contract) {
  WEIR_RETURN_IF_ERROR(CheckHeader(contract));
  return Reader(contract).Read();
}

}  // namespace weir::odcs
