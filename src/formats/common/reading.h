// What the readers share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "schema/schema.h"

namespace weir {

struct Reading {
  Schema schema;
  // The schema alone, in its format's JSON or as its parsed tree: without the table metadata, log
  // or data that held it.
  Json source;
  // Where the file bends its specification, and how it was taken.
  std::vector<Finding> warnings;
};

// Holds a reader to base/limits.h.
class ReadLimits {
 public:
  // Counts a member of the struct at `path`, and returns its name, which must be new to `names`.
  Result<const Json*> AdmitField(const Json& member, std::string_view path,
                                 std::unordered_set<std::string_view>& names);
  // The root's depth is 0.
  static Status CheckDepth(size_t depth, const Json& where);

 private:
  size_t fields_ = 0;
};

// "line 7: field a.b: ", less what is unknown.
std::string Place(const Json& where, std::string_view path);

template <typename... Args>
std::unexpected<Error> InvalidField(const Json& where, std::string_view path,
                                    std::format_string<const Args&...> format,
                                    const Args&... args) {
  return std::unexpected(Error{ErrorKind::kInvalid, Place(where, path) + Format(format, args...)});
}

// The member `key` of `object`, which must be there, and of `kind` if one is given.
Result<const Json*> Require(const Json& object, std::string_view key, std::string_view path,
                            std::optional<Json::Kind> kind = std::nullopt);
// Absent if `object` has no such member, or it is null.
Result<std::optional<bool>> OptionalBool(const Json& object, std::string_view key,
                                         std::string_view path);

bool HasAny(const Json& object, std::initializer_list<std::string_view> keys);

// The members of `object` but for `known`.
Json MembersExcept(const Json& object, std::initializer_list<std::string_view> known);

// {9, 2} for "decimal(9, 2)" and the `head` "decimal". Empty unless the text has that form.
std::vector<int> TypeArguments(std::string_view text, std::string_view head,
                               std::string_view brackets = "()");
// Fails unless a table can hold it.
Result<TypePtr> TableDecimal(int precision, int scale, const Json& name, std::string_view path);
// The error for a `name` that is none of a format's types.
std::unexpected<Error> UnknownType(std::string_view format, const Json& name, std::string_view path,
                                   const std::map<std::string_view, TypePtr>& known);
// "geometry" or "geography", with or without parameters in brackets.
std::optional<GeometryType> ParseGeometry(std::string_view text);

}  // namespace weir
