#include "hub/deploy/meaning.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>

#include "base/text.h"
#include "hub/deploy/parse_entry.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

using registry::Entries;
using registry::Entry;

// Java prints 1 as 1.0 and 0.0001 as 1.0E-4. A long integer keeps its digits.
Json Respelt(const Json& number) {
  constexpr size_t kExactDigits = 15;
  const std::string& text = number.text();
  const bool is_integer = text.find_first_of(".eE") == text.npos;
  double value = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
  if ((is_integer && text.size() > kExactDigits) || read.ec != std::errc()) return number;
  return Json::Number(Format("{}", value));
}

// In Protobuf's tree, the lists that a printer may reorder. Messages are not among them: their
// order is in the wire format of Kafka's serializers, and an enum's first value is its default.
void SortList(std::string_view key, std::vector<Json>& items) {
  constexpr std::array<std::string_view, 9> kSets = {
      "imports",  "options",        "fields",           "oneofs",  "extensions",
      "reserved", "reserved_names", "extension_ranges", "imported"};
  if (key != "types" && !std::ranges::contains(kSets, key)) return;
  std::multimap<std::string, Json> sorted;
  for (Json& item : items) {
    const bool is_message = key == "types" && item["kind"].text() == "message";
    std::string rank = is_message ? "" : ToJson(item);
    sorted.emplace(std::move(rank), std::move(item));
  }
  std::ranges::move(sorted | std::views::values, items.begin());
}

// A normalized tree without what a registry's printer changes besides.
Json Loosened(const Json& tree, SchemaFormat format, std::string_view key = "") {
  if (tree.is_number()) return Respelt(tree);
  if (tree.is_array()) {
    std::vector<Json> items;
    for (const Json& item : tree.items()) items.push_back(Loosened(item, format));
    if (format == SchemaFormat::kProtobuf) SortList(key, items);
    return Json::Array(std::move(items));
  }
  if (!tree.is_object()) return tree;
  const bool is_avro_field =
      format == SchemaFormat::kAvro && tree["name"].is_string() && !tree["type"].is_null();
  Json object = Json::Object();
  for (const auto& [name, value] : tree.members()) {
    if (is_avro_field && name == "order" && value.text() == "ascending") continue;
    if (is_avro_field && name == "aliases" && value == Json::Array()) continue;
    object.Add(name, Loosened(value, format, name));
  }
  return object;
}

Result<std::string> Digest(const Entry& entry, const Entries& entries) {
  WEIR_ASSIGN_OR_RETURN(const ParsedEntry parsed, ParseSchemaOf(entry, entries));
  WEIR_ASSIGN_OR_RETURN(const Json tree, ParseJson(NormalizedText(parsed.document)));
  return store::Sha256(entry.type + ToJson(Loosened(tree, parsed.document.format)));
}

}  // namespace

const Result<std::string>& Meanings::Of(const Entry& entry) {
  const auto found = known_.find(entry.key);
  if (found != known_.end()) return found->second;
  return known_.emplace(entry.key, Digest(entry, entries_)).first->second;
}

bool MeanTheSame(const Entry& a, Meanings& side_a, const Entry& b, Meanings& side_b) {
  if (a.type != b.type) return false;
  if (a.references.empty() && b.references.empty() && Trim(a.text) == Trim(b.text)) return true;
  const Result<std::string>& first = side_a.Of(a);
  const Result<std::string>& second = side_b.Of(b);
  return first && second && *first == *second;
}

}  // namespace weir::hub
