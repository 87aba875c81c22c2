#include <algorithm>
#include <unordered_map>

#include "base/limits.h"
#include "formats/common/use_order.h"
#include "formats/protobuf/protobuf.h"
#include "formats/protobuf/syntax.h"
#include "formats/protobuf/tree.h"
#include "formats/protobuf/well_known.h"
#include "schema/spelling.h"

namespace weir::protobuf {
namespace {

void Keep(Json& attributes, std::string_view key, Json value) {
  if (value.is_string() || !value.items().empty() || !value.members().empty()) {
    attributes.Add(std::string(key), std::move(value));
  }
}

// Features are resolved in the tree, and aliases show in an enum's numbers.
Json OptionsOf(const Json& declaration) {
  Json options = Json::Array();
  for (const Json& option : declaration["options"].items()) {
    const std::string& name = option["name"].text();
    const std::string& value = option["value"].text();
    if (name == "features.repeated_field_encoding") {
      options.Push(Format("packed = {}", value == "PACKED"));
    } else if (name != "allow_alias" && name != "features" && !name.starts_with("features.")) {
      options.Push(Format("{} = {}", name, value));
    }
  }
  return options;
}

Type NamedType(Shape shape, const Json& json) {
  Type type{.shape = std::move(shape), .name = json["name"].text(), .doc = json["doc"].text()};
  for (const char* key : {"reserved", "reserved_names", "extension_ranges"}) {
    Keep(type.attributes, key, json[key]);
  }
  Keep(type.attributes, "options", OptionsOf(json));
  return type;
}

Type ReadEnum(const Json& json) {
  EnumType shape;
  Json numbers = Json::Object();
  Json docs = Json::Object();
  Json options = Json::Object();
  bool counts_from_zero = true;
  for (const Json& value : json["values"].items()) {
    const std::string& symbol = value["name"].text();
    counts_from_zero = counts_from_zero && value["number"].AsInt() == std::ssize(shape.symbols);
    shape.symbols.push_back(symbol);
    numbers.Add(symbol, value["number"]);
    Keep(docs, symbol, value["doc"]);
    Keep(options, symbol, OptionsOf(value));
  }
  Type type = NamedType(std::move(shape), json);
  if (!counts_from_zero) type.attributes.Add("numbers", std::move(numbers));
  Keep(type.attributes, "symbol_docs", std::move(docs));
  Keep(type.attributes, "symbol_options", std::move(options));
  if (json.Find("closed") != nullptr) {
    type.carrier =
        MakeType(Type{.shape = IntegerType{}, .attributes = Json::Object({{"closed", true}})});
  }
  return type;
}

// From Confluent's `(confluent.field_meta) = { params: [{ key: "scale", value: "2" }] }`.
std::optional<int> ConfluentParameter(const Json& field, std::string_view key) {
  for (const Json& option : field["options"].items()) {
    if (!option["name"].text().contains("confluent.field_meta")) continue;
    const std::string_view text = option["value"].text();
    const size_t at = text.find(Format("key : \"{}\"", key));
    if (at == std::string_view::npos) continue;
    const size_t start = text.rfind('{', at);
    const std::string_view pair = text.substr(start, text.find('}', at) - start);
    const std::string_view value = pair.substr(std::min(pair.find("value : \""), pair.size()));
    const std::vector<int> number =
        TypeArguments(value.substr(0, value.find('"', 9) + 1), "value : ", "\"\"");
    if (number.size() == 1) return number[0];
  }
  return std::nullopt;
}

std::string TypeText(const Json& json) {
  const std::string& kind = json["type"].text();
  if (kind == "map") return Format("map<{}, {}>", TypeText(json["key"]), TypeText(json["value"]));
  if (json["type_name"].is_null()) return kind;
  return (kind == "group" ? "group " : "") + json["type_name"].text();
}

class Reader {
 public:
  explicit Reader(const Json& tree) : tree_(tree) {
    for (const Json* file : {&tree, &tree["imported"]}) {
      for (const Json& type : (*file)["types"].items()) Declare(type, file != &tree);
    }
    for (const Json* file : {&tree, &tree["imported"]}) {
      for (const Json& field : (*file)["extensions"].items()) {
        const auto extended = index_.find(field["extendee"].text());
        if (extended != index_.end()) entries_[extended->second].fields.push_back(&field);
      }
    }
  }

  Result<Schema> Read(std::vector<Finding>& warnings) && {
    const UseOrder sorted = OrderByUse(Uses());
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (sorted.on_cycle[i]) entries_[i].use = MakeType(RefType{entries_[i].name()});
    }
    for (const size_t i : sorted.order) WEIR_RETURN_IF_ERROR(Define(entries_[i]));
    schema_.parts = TopLevel("message");
    if (schema_.parts.empty()) schema_.parts = TopLevel("enum");
    if (schema_.parts.empty()) {
      warnings.push_back({"no_types", "", "the file defines no message or enum"});
      schema_.root.type = MakeType(StructType{});
    } else {
      schema_.name = schema_.parts.front();
      schema_.root.type = schema_.named_types.at(schema_.name);
    }
    if (schema_.parts.size() == 1) schema_.parts.clear();
    return std::move(schema_);
  }

 private:
  struct Entry {
    const Json* json;
    const WellKnown* known;           // if it is imported, and means something else
    std::vector<const Json*> fields;  // its own, then its extensions
    TypePtr use;                      // the type of a field that holds it
    size_t height = 0;                // levels beneath such a field

    const std::string& name() const { return (*json)["name"].text(); }
  };

  void Declare(const Json& type, bool is_imported) {
    const WellKnown* known = is_imported ? FindWellKnown(type["name"].text()) : nullptr;
    Entry entry{&type, known != nullptr && known->meaning ? known : nullptr};
    // A message that protoc does not come with is kept, as its meaning's carrier.
    if (entry.known != nullptr && !entry.known->file.empty()) {
      entry.use = entry.known->meaning;
    } else {
      for (const Json& field : type["fields"].items()) entry.fields.push_back(&field);
    }
    index_.emplace(entry.name(), entries_.size());
    entries_.push_back(std::move(entry));
  }

  std::vector<std::vector<size_t>> Uses() const {
    std::vector<std::vector<size_t>> uses(entries_.size());
    for (size_t i = 0; i < entries_.size(); ++i) {
      for (const Json* field : entries_[i].fields) {
        if (!UsedType(*field).empty()) uses[i].push_back(index_.at(UsedType(*field)));
      }
    }
    return uses;
  }

  Status Define(Entry& entry) {
    const bool on_cycle = entry.use && entry.use->Is<RefType>();
    if (entry.use && !on_cycle) return {};
    const Json& json = *entry.json;
    TypePtr type = MakeType(json["kind"].text() == "enum" ? ReadEnum(json) : ReadMessage(entry));
    const size_t height = HeightOf(entry);
    if (height > kMaxNesting) {
      return Fail(ErrorKind::kLimit, "{}{} is nested beyond the limit of {} levels",
                  json.Find("file") == nullptr ? Place(json, "") : "", entry.name(), kMaxNesting);
    }
    if (entry.known != nullptr && !on_cycle) {
      entry.use = MakeType(Type{.shape = entry.known->meaning->shape, .carrier = std::move(type)});
      return {};
    }
    if (!on_cycle) {
      entry.use = type;
      entry.height = height;
    }
    schema_.named_types.emplace(entry.name(), std::move(type));
    return {};
  }

  size_t HeightOf(const Entry& entry) const {
    size_t height = 0;
    for (const Json* field : entry.fields) {
      const std::string& used = UsedType(*field);
      height = std::max(height, ((*field)["presence"].text() == "repeated" ? 2 : 1) +
                                    (used.empty() ? 0 : entries_[index_.at(used)].height));
    }
    return height;
  }

  Type ReadMessage(const Entry& entry) const {
    StructType shape;
    UniqueNames names;
    for (const Json* json : entry.fields) {
      Field& field = shape.fields.emplace_back(ReadField(*json));
      field.name = names.Claim(std::string(ShortName((*json)["name"].text())));
    }
    Type type = NamedType(std::move(shape), *entry.json);
    Json docs = Json::Object();
    for (const Json& oneof : (*entry.json)["oneofs"].items()) {
      Keep(docs, oneof["name"].text(), oneof["doc"]);
    }
    Keep(type.attributes, "oneof_docs", std::move(docs));
    return type;
  }

  Field ReadField(const Json& json) const {
    const std::string& presence = json["presence"].text();
    Field field;
    if (json["type"].text() == "map") {
      field = {.type = MakeType(MapType{ReadValue(json["key"]), ReadValue(json["value"])}),
               .source_type = TypeText(json)};
    } else {
      field = ReadValue(json);
      if (presence == "repeated") field.type = MakeType(ListType{field});
      if (presence == "repeated" || presence == "required") {
        field.source_type = presence + " " + field.source_type;
      }
    }
    field.nullable = presence == "explicit";
    if (field.nullable || json.Find("default") != nullptr) field.default_value = json["default"];
    field.id = json["number"].AsInt();
    field.doc = json["doc"].text();
    Keep(field.attributes, "oneof", json["oneof"]);
    Keep(field.attributes, "json_name", json["json_name"]);
    if (json.Find("extendee") != nullptr) field.attributes.Add("extension", json["name"]);
    Keep(field.attributes, "options", OptionsOf(json));
    return field;
  }

  // One value, whatever the field's label.
  Field ReadValue(const Json& json) const {
    const std::string& name = json["type_name"].text();
    TypePtr type = name.empty() ? Scalars().at(json["type"].text()) : entries_[index_.at(name)].use;
    if (type->Is<DecimalType>()) {
      const int precision = ConfluentParameter(json, "precision").value_or(0);
      const int scale = ConfluentParameter(json, "scale").value_or(0);
      if (precision > 0 && scale <= precision) {
        type = MakeType(Type{.shape = DecimalType{precision, scale}, .carrier = type->carrier});
      }
    }
    return {.type = std::move(type), .source_type = TypeText(json)};
  }

  std::vector<std::string> TopLevel(std::string_view kind) const {
    std::vector<std::string> names;
    for (const Json& type : tree_["types"].items()) {
      const std::string& name = type["name"].text();
      if (type["kind"].text() == kind && ScopeOf(name) == tree_["package"].text()) {
        names.push_back(name);
      }
    }
    return names;
  }

  const Json& tree_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, size_t> index_;
  Schema schema_{.format = "protobuf"};
};

}  // namespace

Result<Schema> ReadTree(const Json& tree, std::vector<Finding>& warnings) {
  return Reader(tree).Read(warnings);
}

}  // namespace weir::protobuf
