#include "formats/protobuf/tree.h"

#include <span>
#include <unordered_map>

#include "formats/protobuf/well_known.h"

namespace weir::protobuf {
namespace {

class Linker {
 public:
  explicit Linker(std::span<const Json> imports) {
    for (const Json& file : imports) {
      for (const Json& type : file["types"].items()) {
        unused_.emplace(type["name"].text(), Origin{&type, &file});
      }
      for (const Json& field : file["extensions"].items()) {
        extensions_of_[field["extendee"].text()].push_back(&field);
      }
    }
  }

  Json Link(Json file) && {
    for (const Json& type : file["types"].items()) UseAllOf(type);
    for (const Json& field : file["extensions"].items()) Use(UsedType(field));
    for (const Json& service : file["services"].items()) {
      for (const Json& method : service["methods"].items()) {
        Use(method["input"].text());
        Use(method["output"].text());
      }
    }
    Json types = Json::Array();
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t i = 0; i < used_.size(); ++i) {
      const Origin origin = used_[i];
      UseAllOf(*origin.type);
      Json type = *origin.type;
      type.Add("file", (*origin.file)["path"]);
      types.Push(std::move(type));
    }
    if (!used_.empty()) {
      file.Add("imported", Json::Object({{"types", types}, {"extensions", extensions_}}));
    }
    return file;
  }

 private:
  struct Origin {
    const Json* type;
    const Json* file;
  };

  void UseAllOf(const Json& type) {
    for (const Json& field : type["fields"].items()) Use(UsedType(field));
    for (const Json* field : extensions_of_[type["name"].text()]) {
      extensions_.Push(*field);
      Use(UsedType(*field));
    }
  }

  void Use(const std::string& name) {
    if (const auto entry = unused_.extract(name)) used_.push_back(entry.mapped());
  }

  std::unordered_map<std::string, Origin> unused_;
  std::unordered_map<std::string, std::vector<const Json*>> extensions_of_;
  std::vector<Origin> used_;
  Json extensions_ = Json::Array();
};

}  // namespace

Json Link(const std::vector<Json>& files) {
  return Linker(std::span(files).first(files.size() - 1)).Link(files.back());
}

Json Normalize(const Json& tree) {
  if (!tree.is_array() && !tree.is_object()) return tree;
  Json result = tree.is_array() ? Json::Array() : Json::Object();
  for (const Json& item : tree.items()) {
    if (!IsBuiltIn(item["file"].text())) result.Push(Normalize(item));
  }
  for (const auto& [key, value] : tree.members()) {
    if (key != "doc") result.Add(key, Normalize(value));
  }
  return result;
}

const std::string& UsedType(const Json& field) {
  return (field["type"].text() == "map" ? field["value"] : field)["type_name"].text();
}

}  // namespace weir::protobuf
