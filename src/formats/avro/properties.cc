#include "formats/avro/properties.h"

#include <algorithm>
#include <string>

#include "formats/common/reading.h"
#include "formats/common/writing.h"
#include "schema/constraints.h"

namespace weir::avro {
namespace {

Json Spell(const Constraints& constraints) {
  Json json = ValueRules(constraints);
  if (constraints.max_length) json.Add("maxLength", *constraints.max_length);
  if (constraints.padded) json.Add("padded", true);
  if (constraints.key_position) json.Add("keyPosition", *constraints.key_position);
  return json;
}

std::optional<int64_t> Count(const Json& json, int64_t least = 0) {
  return json.AsInt() >= least ? json.AsInt() : std::nullopt;
}

std::optional<Bound> BoundOf(const Json& inclusive, const Json& exclusive) {
  const Json& value = exclusive.is_null() ? inclusive : exclusive;
  if (!value.is_number() && !value.is_string()) return std::nullopt;
  return Bound{value, !exclusive.is_null()};
}

// Whatever does not fit is left out, or changed.
Constraints Parse(const Json& json) {
  const Json& step = json["multipleOf"];
  return {.max_length = Count(json["maxLength"]),
          .padded = json["padded"].AsBool() == true && Count(json["maxLength"]),
          .key_position = Count(json["keyPosition"], 1),
          .min_length = Count(json["minLength"]),
          .pattern = json["pattern"].text(),
          .format = json["format"].text(),
          .minimum = BoundOf(json["minimum"], json["exclusiveMinimum"]),
          .maximum = BoundOf(json["maximum"], json["exclusiveMaximum"]),
          .multiple_of = step.is_number() || step.is_string() ? std::optional(step) : std::nullopt,
          .min_items = Count(json["minItems"]),
          .max_items = Count(json["maxItems"]),
          .unique_items = json["uniqueItems"].AsBool() == true,
          .unique = json["unique"].AsBool() == true,
          .references = json["references"].text()};
}

}  // namespace

void PutProperties(std::string_view prefix, const Field& field, Json& holder) {
  const std::string start(prefix);
  if (!prefix.empty() && !field.doc.empty()) holder.Set(start + "doc", field.doc);
  if (!field.tags.empty()) holder.Set(start + "tags", StringList(field.tags));
  if (field.constraints != Constraints())
    holder.Set(start + "constraints", Spell(field.constraints));
}

void TakeProperties(std::string_view prefix, Json& attributes, Field& field) {
  if (attributes.members().empty()) return;
  const std::string start(prefix);
  const auto drop = [&](const char* key) { attributes = MembersExcept(attributes, {start + key}); };
  if (const Json& doc = attributes[start + "doc"]; doc.is_string() && !doc.text().empty()) {
    field.doc = doc.text();
    drop("doc");
  }
  if (const std::vector<Json>& tags = attributes[start + "tags"].items();
      !tags.empty() && std::ranges::all_of(tags, &Json::is_string)) {
    for (const Json& tag : tags) field.tags.push_back(tag.text());
    drop("tags");
  }
  const Json& given = attributes[start + "constraints"];
  if (given.members().empty()) return;
  if (Constraints constraints = Parse(given); Spell(constraints) == given) {
    field.constraints = std::move(constraints);
    drop("constraints");
  }
}

}  // namespace weir::avro
