#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.h"

namespace weir::protobuf {

// A message or an enum. Its members are its fields, extensions included, or its constants.
struct Declared {
  std::string_view name;
  std::string_view local_name;  // without the package
  bool is_own = false;          // or else imported
  bool is_enum = false;
  bool is_closed = false;
  std::vector<const Json*> members;
  std::map<int64_t, const Json*> by_number;
  std::unordered_map<std::string_view, const Json*> by_name;

  // Null if there is none.
  const Json* Numbered(const Json& member) const;
  const Json* Named(const Json& member) const;
};

// The types of a tree that is as formats/protobuf/tree.h says. The tree must outlive it.
class FileIndex {
 public:
  explicit FileIndex(const Json& tree);
  FileIndex(const FileIndex&) = delete;
  FileIndex& operator=(const FileIndex&) = delete;

  const std::string& package() const { return package_; }
  // A message that the file only extends is among them, with those extensions.
  const std::deque<Declared>& types() const { return types_; }

  // Null if there is none.
  const Declared* Find(std::string_view name) const;
  // What stands here for another file's type: an own type by its local name, others by full name.
  const Declared* Counterpart(const Declared& type) const;
  // The message or enum that a field, or a map's key or value, holds.
  const Declared* TypeOf(const Json& value) const { return Find(value["type_name"].text()); }
  // Whether `root` leads to every top-level message of the file.
  bool IsAllUnder(const Declared& root) const;

 private:
  Declared& Declare(std::string_view name, bool is_own);

  const std::string& package_;
  std::deque<Declared> types_;
  std::unordered_map<std::string_view, Declared*> by_name_;
};

inline int64_t NumberOf(const Json& member) { return *member["number"].AsInt(); }
inline bool IsExtension(const Json& field) { return field.Find("extendee") != nullptr; }

}  // namespace weir::protobuf
