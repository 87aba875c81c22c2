#include "hub/observations/subject_matcher.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

constexpr std::array<std::string_view, 2> kTopicSuffixes = {"-value", "-key"};

// A table that was imported from its files may be in any catalog that can hold such tables.
bool MayBeOnPlatform(const store::Subject& subject, std::string_view platform) {
  if (platform.empty() || platform == subject.platform) return true;
  return (subject.platform == "delta" || subject.platform == "iceberg") &&
         (platform == "hive" || platform == "glue" || platform == store::kUnityCatalog);
}

bool MayDefine(const store::Subject& subject, const Dataset& dataset) {
  if (!dataset.context.empty() && dataset.context != subject.context) return false;
  if (!MayBeOnPlatform(subject, dataset.platform)) return false;
  return store::HoldsTables(subject.platform) == (dataset.kind == Dataset::Kind::kTable);
}

// Keeps those that pass, unless none does.
template <typename Test>
void Prefer(std::vector<size_t>& places, const Test& passes) {
  if (std::ranges::any_of(places, passes)) std::erase_if(places, std::not_fn(passes));
}

}  // namespace

SubjectMatcher::SubjectMatcher(std::span<const store::Subject> subjects) : subjects_(subjects) {
  by_name_.reserve(subjects.size());
  for (size_t i = 0; i < subjects.size(); ++i) {
    std::string name = ToLower(subjects[i].name);
    if (store::HoldsTables(subjects[i].platform) && std::ranges::count(name, '.') == 2) {
      without_catalog_.emplace(name.substr(name.find('.') + 1), i);
    }
    by_name_.emplace(std::move(name), i);
  }
}

std::vector<size_t> SubjectMatcher::Fitting(const Places& places, const std::string& name,
                                            const Dataset& dataset) const {
  std::vector<size_t> found;
  for (auto [entry, end] = places.equal_range(ToLower(name)); entry != end; ++entry) {
    if (MayDefine(subjects_[entry->second], dataset)) found.push_back(entry->second);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<size_t> SubjectMatcher::Spelt(const std::string& name, const Dataset& dataset) const {
  std::vector<size_t> found = Fitting(by_name_, name, dataset);
  std::erase_if(found, [&](size_t place) { return subjects_[place].name != name; });
  return found;
}

std::vector<size_t> SubjectMatcher::Find(const Dataset& dataset) const {
  if (dataset.kind == Dataset::Kind::kApi) return Spelt(dataset.name, dataset);
  std::vector<size_t> found;
  if (dataset.kind == Dataset::Kind::kTopic) {
    for (const std::string_view suffix : kTopicSuffixes) {
      std::ranges::copy(Spelt(dataset.name + std::string(suffix), dataset),
                        std::back_inserter(found));
    }
    return found;
  }
  found = Fitting(by_name_, dataset.name, dataset);
  if (found.empty()) found = Fitting(without_catalog_, dataset.name, dataset);
  Prefer(found, [&](size_t place) { return subjects_[place].platform == dataset.platform; });
  Prefer(found, [&](size_t place) { return subjects_[place].name.ends_with(dataset.name); });
  return found;
}

std::optional<size_t> SubjectMatcher::Find(const std::string& context,
                                           const std::string& name) const {
  for (auto [entry, end] = by_name_.equal_range(ToLower(name)); entry != end; ++entry) {
    const store::Subject& subject = subjects_[entry->second];
    if (subject.name == name && subject.context == context) return entry->second;
  }
  return std::nullopt;
}

void SubjectMatcher::Respell(Dataset& dataset) const {
  const std::vector<size_t> found = Find(dataset);
  if (found.empty()) return;
  const store::Subject& first = subjects_[found.front()];
  const bool is_topic = dataset.kind == Dataset::Kind::kTopic;
  const auto is_beside = [&](size_t place) { return subjects_[place].context == first.context; };
  if (is_topic ? !std::ranges::all_of(found, is_beside) : found.size() > 1) return;
  if (!is_topic) dataset.name = first.name;
  dataset.platform = first.platform;
  dataset.context = first.context;
}

std::optional<Dataset> DatasetOfSubject(const store::Subject& subject) {
  Dataset dataset{.name = subject.name, .platform = subject.platform};
  if (subject.context != store::HomeContext(subject.platform)) dataset.context = subject.context;
  if (subject.platform != store::kKafka) {
    if (!store::HoldsTables(subject.platform)) dataset.kind = Dataset::Kind::kApi;
    return dataset;
  }
  for (const std::string_view suffix : kTopicSuffixes) {
    if (subject.name.size() <= suffix.size() || !subject.name.ends_with(suffix)) continue;
    dataset.kind = Dataset::Kind::kTopic;
    dataset.name.resize(subject.name.size() - suffix.size());
    return dataset;
  }
  return std::nullopt;
}

}  // namespace weir::hub
