// A version of a subject, in the terms of Confluent's registry protocol.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace weir::connectors::registry {

struct SubjectName {
  std::string context;  // without its dot; empty for the default one
  std::string name;

  // An unqualified name is taken in `context`.
  static SubjectName Parse(std::string_view text, std::string_view context = "");
  // ":.eu:orders", or the name alone in the default context.
  std::string ToText() const;

  auto operator<=>(const SubjectName&) const = default;
};

struct Key {
  SubjectName subject;
  int version = 0;

  // ":.eu:orders@2".
  std::string ToText() const;

  auto operator<=>(const Key&) const = default;
};

struct Reference {
  std::string name;
  Key target;

  bool operator==(const Reference&) const = default;
};

struct Entry {
  Key key;
  int id = 0;                 // counts within the context
  std::string type = "AVRO";  // or PROTOBUF, or JSON
  std::string text;
  std::vector<Reference> references;  // by name
  Json metadata;                      // null if there is none, as is the rule set
  Json rule_set;
  bool deleted = false;  // softly: the id still resolves
};

using Entries = std::map<Key, Entry>;

// An id or a version number.
std::optional<int> PositiveInt(const Json& value);

// From a version object.
Result<Entry> ParseEntry(const Json& object);

// What registers `entry`. An id or a version of 0 is left to the registry.
Json RegistrationBody(const Entry& entry);

}  // namespace weir::connectors::registry
