#include "base/json_builder.h"

#include <algorithm>

#include "base/limits.h"

namespace weir {
namespace {

const Json::Member* FindRepeatedKey(const Json& object) {
  std::vector<const Json::Member*> sorted;
  sorted.reserve(object.members().size());
  for (const Json::Member& member : object.members()) sorted.push_back(&member);
  std::ranges::sort(sorted, {}, [](const Json::Member* m) { return std::tie(m->key); });
  const auto first = std::ranges::adjacent_find(sorted, {}, &Json::Member::key);
  return first == sorted.end() ? nullptr : std::max(first[0], first[1]);
}

}  // namespace

Status JsonBuilder::Open(Json container) {
  if (open_.size() == kMaxDocumentNesting) {
    return Fail(ErrorKind::kLimit, "line {}: nested beyond the limit of {} levels",
                container.line(), kMaxNesting);
  }
  open_.push_back({std::move(container), std::nullopt});
  return {};
}

Result<Json> JsonBuilder::Close() {
  Json container = std::move(open_.back().container);
  open_.pop_back();
  if (const Json::Member* repeated = FindRepeatedKey(container)) {
    return InvalidAt(repeated->value, "the key '{}' is given twice", repeated->key);
  }
  return container;
}

bool JsonBuilder::expects_key() const {
  return !open_.empty() && open_.back().container.is_object() && !open_.back().key;
}

void JsonBuilder::Key(std::string key) { open_.back().key = std::move(key); }

void JsonBuilder::Add(Json value) {
  if (open_.empty()) {
    root_ = std::move(value);
  } else if (Level& level = open_.back(); level.key) {
    level.container.Add(*std::exchange(level.key, std::nullopt), std::move(value));
  } else {
    level.container.Push(std::move(value));
  }
}

}  // namespace weir
