#include "formats/parquet/notes.h"

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "formats/common/table_fit.h"
#include "schema/spelling.h"

namespace weir::parquet {
namespace {

// Its value is JSON: {"a.b": {"doc": "...", "tags": ["..."], "original-name": "..."}}.
constexpr std::string_view kOwnKey = "weir.fields";
constexpr std::array<std::string_view, 4> kSchemaKeys = {
    "org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema",
    "iceberg.schema"};

}  // namespace

Notes Notes::FromMetadata(const Json& key_values) {
  Notes notes;
  for (const Json& entry : key_values.items()) {
    const std::string& key = entry["key"].text();
    const std::string& text = entry["value"].text();
    if (key != kOwnKey && !std::ranges::contains(kSchemaKeys, key)) continue;
    if (text.size() > kMaxSchemaBytes || !IsUtf8(text)) continue;
    const Json value = ParseJson(text).value_or(Json());
    if (key == kOwnKey) {
      for (const auto& [path, note] : value.members()) notes.by_path_[path] = note;
    } else {
      notes.by_path_.try_emplace("", Json::Object({{"doc", value["doc"]}}));
      notes.CollectDocs(value, "");
    }
  }
  return notes;
}

// The three formats nest alike, under different words.
void Notes::CollectDocs(const Json& type, const std::string& path) {
  for (const Json& branch : type.items()) CollectDocs(branch, path);
  for (const Json& field : type["fields"].items()) {
    const std::string field_path = FieldPath(path, field["name"].text());
    const Json& doc = field["doc"].is_string() ? field["doc"] : field["metadata"]["comment"];
    if (doc.is_string()) by_path_.try_emplace(field_path, Json::Object({{"doc", doc}}));
    CollectDocs(field["type"], field_path);
  }
  for (const auto& [key, inner] : type.members()) {
    if (key == "items" || key.starts_with("element")) CollectDocs(inner, ElementPath(path));
    if (key.starts_with("value")) CollectDocs(inner, ValuePath(path));
  }
}

Json Notes::ToMetadata() const {
  if (by_path_.empty()) return Json::Array();
  Json notes = Json::Object();
  for (const auto& [path, note] : by_path_) notes.Add(path, note);
  return Json::Array({Json::Object({{"key", kOwnKey}, {"value", ToJson(notes)}})});
}

void Notes::Keep(const std::string& path, const Field& field) {
  Json note = Json::Object();
  if (!field.doc.empty()) note.Add("doc", field.doc);
  if (!field.tags.empty()) note.Add("tags", StringList(field.tags));
  if (const Json* name = field.attributes.Find(kOriginalNameKey)) note.Set(kOriginalNameKey, *name);
  if (!note.members().empty()) by_path_.emplace(path, std::move(note));
}

void Notes::Restore(const std::string& path, Field& field) const {
  const auto found = by_path_.find(path);
  if (found == by_path_.end()) return;
  const Json& note = found->second;
  field.doc = note["doc"].text();
  field.tags.clear();
  for (const Json& tag : note["tags"].items()) field.tags.push_back(tag.text());
  if (const Json* name = note.Find(kOriginalNameKey)) field.attributes.Set(kOriginalNameKey, *name);
}

}  // namespace weir::parquet
