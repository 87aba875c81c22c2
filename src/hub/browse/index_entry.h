// What the search knows of one subject, and how a query meets it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "store/store.h"

namespace weir::hub {

// Of the subject's latest live version. Lists are lines of one string, which is quick to scan.
struct IndexEntry {
  // A subject that cannot be read is listed all the same, with the reason.
  static IndexEntry Of(const store::Store& store, const store::Subject& subject);

  Json AsJson() const;

  std::string name;
  std::string context;
  std::string platform;
  std::string schema_type;
  std::string owner;
  std::string classification;
  std::string description;
  std::string created_at;
  std::string error;
  std::string tags;
  std::string fields;
  int version = 0;
  int id = 0;
  int pii_fields = 0;
  bool breaking = false;

  // Name, tags, owner and fields in lower case, one after the other.
  std::string folded;
};

// Words that must all occur. `field:`, `tag:`, `owner:` or `name:` before one says where.
class SearchWords {
 public:
  static constexpr size_t kRanks = 5;

  explicit SearchWords(std::string_view text);

  // Lower is better: the very name, part of it, a tag, the owner, a field. Absent for no match.
  std::optional<size_t> Rank(const IndexEntry& entry) const;

  // The first few of the entry's fields that hold a word which its name does not explain.
  std::vector<std::string> FieldsFound(const IndexEntry& entry) const;

 private:
  struct Word {
    std::string text;
    std::optional<size_t> place;
  };

  std::vector<Word> words_;
};

}  // namespace weir::hub
