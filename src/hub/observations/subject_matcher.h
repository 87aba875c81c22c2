#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "hub/observations/flows.h"

namespace weir::hub {

// Finds the subjects that define a dataset. Results are places in `subjects`, which must outlive
// it.
class SubjectMatcher {
 public:
  explicit SubjectMatcher(std::span<const store::Subject> subjects);

  std::span<const store::Subject> subjects() const { return subjects_; }

  // A topic has those of its value and its key. Several for a table mean that its name is in doubt.
  std::vector<size_t> Find(const Dataset& dataset) const;
  std::optional<size_t> Find(const std::string& context, const std::string& name) const;

  // Gives a dataset that a subject defines that subject's name, platform and context. Jobs spell
  // tables in another letter case, or without their catalog. A topic keeps its name.
  void Respell(Dataset& dataset) const;

 private:
  using Places = std::unordered_multimap<std::string, size_t>;

  std::vector<size_t> Fitting(const Places& places, const std::string& name,
                              const Dataset& dataset) const;
  std::vector<size_t> Spelt(const std::string& name, const Dataset& dataset) const;

  std::span<const store::Subject> subjects_;
  Places by_name_;          // in lower case
  Places without_catalog_;  // `schema.table`, in lower case
};

// What a flow calls the data that `subject` defines. Nothing for a Kafka subject of no one topic.
std::optional<Dataset> DatasetOfSubject(const store::Subject& subject);

}  // namespace weir::hub
