#include "hub/browse/index_entry.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "base/text.h"
#include "hub/stored_imports.h"
#include "policy/pii/detect.h"
#include "schema/parts.h"

namespace weir::hub {
namespace {

// In the order of IndexEntry::folded.
constexpr std::array<std::string_view, 4> kPlaces = {"name:", "tag:", "owner:", "field:"};
constexpr size_t kNamePlace = 0;
constexpr size_t kFieldPlace = 3;
constexpr size_t kMostWords = 16;
constexpr size_t kMostFieldsFound = 5;

std::vector<std::string> SplitAt(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::array<std::string_view, kPlaces.size()> FoldedPlaces(const IndexEntry& entry) {
  const std::array sizes = {entry.name.size(), entry.tags.size(), entry.owner.size(),
                            entry.fields.size()};
  std::array<std::string_view, kPlaces.size()> places;
  for (size_t i = 0, start = 0; i < places.size(); start += sizes[i++]) {
    places[i] = std::string_view(entry.folded).substr(start, sizes[i]);
  }
  return places;
}

Status ReadLatest(const store::Store& store, const store::Subject& subject, IndexEntry& entry) {
  WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Read(subject, entry.version));
  const Json& metadata = version.metadata;
  entry.id = version.id;
  entry.schema_type = metadata["schemaType"].text();
  entry.owner = metadata["governance"]["owner"].text();
  entry.classification = metadata["governance"]["classification"].text();
  entry.description = metadata["description"].text();
  entry.created_at = metadata["createdAt"].text();
  entry.tags = Join(TextsOf(metadata["tags"]), "\n");
  entry.breaking = !metadata["breakingChanges"].items().empty();

  WEIR_ASSIGN_OR_RETURN(const Document document, ReadStored(store, version));
  const FlatParts flat = FlattenParts(document.schema);
  for (const FlatPart& part : flat.parts) {
    for (const FlatField& field : part.fields) entry.fields.append(field.path).push_back('\n');
  }
  if (entry.description.empty()) entry.description = document.schema.root.doc;
  if (entry.description.empty()) entry.description = document.schema.root.type->doc;
  std::set<std::string> personal;
  for (const Json& path : metadata["governance"]["piiFields"].items()) personal.insert(path.text());
  for (const policy::PiiField& found : policy::DetectPii(document.schema)) {
    personal.insert(found.path);
  }
  entry.pii_fields = static_cast<int>(personal.size());
  return {};
}

}  // namespace

IndexEntry IndexEntry::Of(const store::Store& store, const store::Subject& subject) {
  IndexEntry entry{.name = subject.name,
                   .context = subject.context,
                   .platform = subject.platform,
                   .version = subject.LiveVersions().back()};
  if (const Status read = ReadLatest(store, subject, entry); !read) {
    entry.error = read.error().message;
  }
  entry.fields.shrink_to_fit();
  entry.folded = ToLower(entry.name + entry.tags + entry.owner + entry.fields);
  return entry;
}

Json IndexEntry::AsJson() const {
  return Json::Object({{"subject", name},
                       {"context", context},
                       {"platform", platform},
                       {"schemaType", schema_type},
                       {"version", version},
                       {"schemaId", id},
                       {"createdAt", TextOrNull(created_at)},
                       {"description", TextOrNull(description)},
                       {"owner", TextOrNull(owner)},
                       {"classification", TextOrNull(classification)},
                       {"tags", StringList(SplitAt(tags, '\n'))},
                       {"fields", std::ranges::count(fields, '\n')},
                       {"piiFields", pii_fields},
                       {"breaking", breaking},
                       {"error", TextOrNull(error)}});
}

SearchWords::SearchWords(std::string_view text) {
  for (std::string& spelt : SplitAt(ToLower(text), ' ')) {
    Word word{std::move(spelt)};
    for (size_t place = 0; place < kPlaces.size() && !word.place; ++place) {
      if (!word.text.starts_with(kPlaces[place])) continue;
      word.text.erase(0, kPlaces[place].size());
      word.place = place;
    }
    if (!word.text.empty() && words_.size() < kMostWords) words_.push_back(std::move(word));
  }
}

std::optional<size_t> SearchWords::Rank(const IndexEntry& entry) const {
  if (words_.empty()) return 0;
  const auto places = FoldedPlaces(entry);
  size_t worst = 0;
  for (const Word& word : words_) {
    size_t place = word.place.value_or(0);
    const size_t end = word.place ? place + 1 : places.size();
    while (place < end && !places[place].contains(word.text)) ++place;
    if (place == end) return std::nullopt;
    worst = std::max(worst, place == kNamePlace && places[place] == word.text ? 0 : place + 1);
  }
  return worst;
}

std::vector<std::string> SearchWords::FieldsFound(const IndexEntry& entry) const {
  const std::string_view name = FoldedPlaces(entry)[kNamePlace];
  std::vector<std::string> found;
  if (words_.empty()) return found;
  for (std::string& path : SplitAt(entry.fields, '\n')) {
    const std::string folded = ToLower(path);
    const auto is_in_path = [&](const Word& word) {
      const bool counts = word.place ? *word.place == kFieldPlace : !name.contains(word.text);
      return counts && folded.contains(word.text);
    };
    if (!std::ranges::any_of(words_, is_in_path) || std::ranges::contains(found, path)) continue;
    found.push_back(std::move(path));
    if (found.size() == kMostFieldsFound) break;
  }
  return found;
}

}  // namespace weir::hub
