#include "formats/protobuf/properties.h"

#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "formats/common/reading.h"
#include "formats/protobuf/syntax.h"

namespace weir::protobuf {
namespace {

std::string KeepDoc(const std::string& doc, const Site& site) {
  std::string clean = CleanDoc(doc);
  if (clean != doc) {
    site.losses.NoPlace("doc", site.path, "the doc's control characters and outer white space");
  }
  return clean;
}

// A custom option would need the file that declares it.
void KeepOptions(const Json& given, std::vector<std::string>& options, const Site& site) {
  for (const Json& option : given.items()) {
    if (!option.text().starts_with('(')) {
      options.push_back(option.text());
    } else {
      site.losses.Add("attributes", site.path,
                      Format("a file that stands alone cannot use the option {}",
                             option.text().substr(0, option.text().find(" = "))));
    }
  }
}

void LoseAliases(const std::vector<std::string>& aliases, const Site& site) {
  if (aliases.empty()) return;
  site.losses.NoPlace("aliases", site.path, "the aliases " + Join(aliases, ", "));
}

void LoseLabels(const Field& field, const Site& site) {
  site.losses.Length(site.path, field.constraints);
  site.losses.Key(site.path, field.constraints);
  site.losses.Rules(site.path, field.constraints);
  LoseAliases(field.aliases, site);
  if (!field.tags.empty()) {
    site.losses.NoPlace("tags", site.path, "the tags " + Join(field.tags, ", "));
  }
}

bool HasDefault(const Field& field) {
  return field.default_value && !field.default_value->is_null();
}

void LoseDefault(const Field& field, const Site& site) {
  if (!HasDefault(field)) return;
  site.losses.Add("default", site.path,
                  Format("proto3 has no place for the default {}", ToJson(*field.default_value)));
}

std::string DefaultLiteral(const Json& value, const TypeReference& type) {
  if (type.name == "string") return Quote(value.text());
  if (type.name == "bytes") return Quote(FromHex(value.text()).value_or(""));
  if (type.declared != nullptr || !value.is_string()) return value.text();
  if (value.text() == "NaN") return "nan";
  if (value.text() == "Infinity") return "inf";
  return value.text() == "-Infinity" ? "-inf" : value.text();
}

void RestoreValues(const Type& type, Declaration& declaration, const Site& site) {
  std::unordered_map<std::string_view, Member*> values;
  for (Member& value : declaration.members) values.emplace(value.name, &value);
  const auto for_each = [&](std::string_view key, const auto& restore) {
    for (const auto& [symbol, given] : type.attributes[key].members()) {
      if (const auto found = values.find(symbol); found != values.end()) {
        restore(given, *found->second);
      }
    }
  };
  for_each("numbers", [](const Json& given, Member& value) { value.number = *given.AsInt(); });
  for_each("symbol_docs", [](const Json& given, Member& value) { value.doc = given.text(); });
  for_each("symbol_options",
           [&](const Json& given, Member& value) { KeepOptions(given, value.options, site); });
  std::unordered_set<int64_t> numbers;
  for (const Member& value : declaration.members) numbers.insert(value.number);
  if (numbers.size() < values.size()) declaration.options.emplace_back("allow_alias = true");
  declaration.is_closed = type.carrier != nullptr;
}

void ReportValues(const EnumType& type, const Declaration& declaration, const Site& site) {
  if (type.symbols.empty()) site.losses.NoPlace("type", site.path, "an enum without symbols");
  for (size_t i = 0; i < type.symbols.size(); ++i) {
    if (type.symbols[i] == declaration.members[i].name) continue;
    site.losses.Add("name", site.path,
                    Format("Protobuf does not allow the symbol {} here; written as {}",
                           ToJson(type.symbols[i]), declaration.members[i].name));
  }
  if (type.fallback) {
    site.losses.NoPlace("default", site.path, "the enum's default " + *type.fallback);
  }
}

}  // namespace

void KeepFieldProperties(const Field& field, Member& member, const Site& site) {
  const bool is_declared = member.type.declared != nullptr && !field.type->Is<ListType>() &&
                           !field.type->Is<MapType>() && !field.type->Is<UnionType>();
  member.doc = KeepDoc(field.doc.empty() && !is_declared ? field.type->doc : field.doc, site);
  if (member.name != field.name) {
    site.losses.Add("name", site.path,
                    Format("Protobuf does not allow the name here; written as {}", member.name));
    if (member.options.empty()) {
      member.doc += Format("{}Originally {}", member.doc.empty() ? "" : "\n", Quote(field.name));
    }
  }
  if (field.id && *field.id != member.number) {
    site.losses.Add("id", site.path,
                    Format("the field id {} is taken or is no field number; written as {}",
                           *field.id, member.number));
  }
  LoseLabels(field, site);
  if (!site.is_own) {
    LoseDefault(field, site);
    return site.losses.Attributes(site.path, field.attributes);
  }
  if (HasDefault(field) && !member.type.is_message) {
    member.default_value = DefaultLiteral(*field.default_value, member.type);
  } else {
    LoseDefault(field, site);
  }
  member.oneof = field.attributes["oneof"].text();
  KeepOptions(field.attributes["options"], member.options, site);
  site.losses.Attributes(
      site.path, MembersExcept(field.attributes, {"oneof", "json_name", "extension", "options"}));
}

void LoseElementProperties(const Field& field, const Site& site) {
  LoseLabels(field, site);
  LoseDefault(field, site);
  site.losses.Attributes(site.path, field.attributes);
  if (field.id) site.losses.NoPlace("id", site.path, Format("the field id {}", *field.id));
  if (!field.doc.empty()) site.losses.NoPlace("doc", site.path, "an element's doc");
  if (field.nullable) site.losses.NoPlace("nullable", site.path, "null here");
}

void KeepTypeProperties(const Type& type, Declaration& declaration, const Site& site) {
  declaration.doc = KeepDoc(type.doc, site);
  LoseAliases(type.aliases, site);
  if (const auto* symbols = type.As<EnumType>()) ReportValues(*symbols, declaration, site);
  if (!site.is_own) return site.losses.Attributes(site.path, type.attributes);
  declaration.attributes = type.attributes;
  KeepOptions(type.attributes["options"], declaration.options, site);
  if (declaration.is_enum) RestoreValues(type, declaration, site);
}

void LoseTypeProperties(const Type& type, const std::string& held_doc, const Site& site) {
  LoseAliases(type.aliases, site);
  site.losses.Attributes(site.path, type.attributes);
  if (!type.doc.empty() && type.doc != held_doc) {
    site.losses.NoPlace("doc", site.path, "the doc of this type");
  }
}

}  // namespace weir::protobuf
