// The shape of some documents. It keeps their types and the names of their fields, and no value.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "connectors/mongodb/libmongoc.h"

namespace weir::connectors::mongodb {

// What was seen at one place of the documents.
struct Place {
  int64_t count = 0;
  int64_t objects = 0;               // how many of the values were objects
  std::set<std::string_view> types;  // by their aliases in $jsonSchema
  std::map<std::string, std::unique_ptr<Place>> members;
  std::unique_ptr<Place> entries;  // the values of keys that are taken for data
  std::unique_ptr<Place> elements;
};

// Makes it if there is none yet.
Place& Ensure(std::unique_ptr<Place>& place);

// Whether its spelling alone gives a key away as an id, a date, an address or the like.
bool LooksLikeData(std::string_view key);

class Sample {
 public:
  void Add(const bson_t* document);

  Place& root() { return root_; }

 private:
  void AddMembers(bson_iter_t& member, Place& place, size_t depth);
  void AddValue(const bson_iter_t& value, Place& place, size_t depth);

  Place root_;
  size_t names_ = 0;
};

}  // namespace weir::connectors::mongodb
