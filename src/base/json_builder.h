#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// Builds a tree from a parser's events. JSON and YAML share it, and with it their limits.
class JsonBuilder {
 public:
  // Starts an array or an object, which receives the values that follow until Close.
  Status Open(Json container);
  // Returns the finished container, for the caller to Add.
  Result<Json> Close();

  bool expects_key() const;
  void Key(std::string key);
  void Add(Json value);

  size_t depth() const { return open_.size(); }
  Json Finish() && { return std::move(root_); }

 private:
  struct Level {
    Json container;
    std::optional<std::string> key;
  };

  std::vector<Level> open_;
  Json root_;
};

}  // namespace weir
