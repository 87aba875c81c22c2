// The one type model. Every format is read into it and written from it; it is never stored.
//
// Types are immutable and shared, so a type that is used many times costs nothing more. A walk
// that expands them must therefore be bounded: see schema/walk.h.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"

namespace weir {

struct Type;
using TypePtr = std::shared_ptr<const Type>;

struct Bound {
  Json value;  // spelt as schema/values.h says
  bool exclusive = false;

  bool operator==(const Bound&) const = default;
};

// What a field's values must satisfy beyond their type. schema/constraints.h lists them by name.
struct Constraints {
  std::optional<int64_t> max_length;    // of a string, in characters; of binary, in bytes
  bool padded = false;                  // to max_length, as CHAR(n) is
  std::optional<int64_t> key_position;  // in the primary key, from 1
  std::optional<int64_t> min_length;
  std::string pattern;  // ECMA-262, unanchored
  std::string format;   // JSON Schema's word for a kind of string that is no type here: "email"
  std::optional<Bound> minimum;
  std::optional<Bound> maximum;
  std::optional<Json> multiple_of;
  std::optional<int64_t> min_items;  // of a list or a map
  std::optional<int64_t> max_items;
  bool unique_items = false;
  bool unique = false;     // on its own, among all rows
  std::string references;  // a foreign key of one column: "shop.customers.id"

  bool operator==(const Constraints&) const = default;
};

// A place that holds a value: a struct's member, a list's element, a map's key or value, or the
// root. Only a struct's members have names.
struct Field {
  std::string name;
  TypePtr type;
  bool nullable = false;
  size_t null_branch = 0;  // where null stands, in a source that lists it among branches
  std::optional<int64_t> id;
  // What a reader supplies for data without the field, spelt as schema/values.h says. Absent is
  // not null. A table's optional column has the default null.
  std::optional<Json> default_value;
  std::vector<std::string> aliases;
  std::string doc;
  std::vector<std::string> tags;
  Constraints constraints;
  std::string source_type;  // the source's own word for the type
  // The source's attributes that have no place above, such as a Spark field's metadata.
  Json attributes = Json::Object();
};

enum class TimeUnit { kMillis, kMicros, kNanos };

struct NullType {};  // null is its only value
struct BooleanType {};
struct IntegerType {
  int bits = 32;
  bool is_signed = true;
};
struct FloatType {
  int bits = 64;
};
struct DecimalType {
  std::optional<int> precision;  // if absent, the scale is open too
  int scale = 0;
};
struct StringType {};
struct BinaryType {};
struct FixedType {
  int64_t size = 0;
};
struct UuidType {};
struct DateType {};
struct TimeType {
  TimeUnit unit = TimeUnit::kMicros;
};
struct TimestampType {
  TimeUnit unit = TimeUnit::kMicros;
  bool is_instant = true;  // or else a wall clock's reading, without a zone
};
struct IntervalType {
  std::string range;  // as in SQL, "day to second"; empty for months, days and time together
};
struct EnumType {
  std::vector<std::string> symbols;
  std::optional<std::string> fallback;  // what an unknown symbol is read as
};
struct StructType {
  std::vector<Field> fields;
};
struct ListType {
  Field element;
};
struct MapType {
  Field key;
  Field value;
};
// Null is never a branch: it is the field's nullability.
struct UnionType {
  std::vector<TypePtr> branches;
};
// A struct that contains itself, directly or through others. Schema::Resolve finds it.
struct RefType {
  std::string name;
};
struct VariantType {};
struct GeometryType {
  bool is_geography = false;
  std::string parameters;  // the reference system, then any edge algorithm
};

using Shape =
    std::variant<NullType, BooleanType, IntegerType, FloatType, DecimalType, StringType, BinaryType,
                 FixedType, UuidType, DateType, TimeType, TimestampType, IntervalType, EnumType,
                 StructType, ListType, MapType, UnionType, RefType, VariantType, GeometryType>;

struct Type {
  Shape shape;
  std::string name;  // in full, where the source names its types
  std::vector<std::string> aliases;
  std::string doc;
  // The plain type that the source encodes this one as: an int32 for Avro's date. Often null.
  TypePtr carrier;
  Json attributes = Json::Object();

  template <typename T>
  bool Is() const {
    return std::holds_alternative<T>(shape);
  }
  // Null if the type has another shape.
  template <typename T>
  const T* As() const {
    return std::get_if<T>(&shape);
  }
};

TypePtr MakeType(Shape shape);
TypePtr MakeType(Type type);

struct Schema {
  std::string name;    // the root type's, the table's, the subject's or the file's
  std::string format;  // that it was read from: "avro"
  Field root;          // usually a struct
  std::map<std::string, TypePtr, std::less<>> named_types;
  // If the file holds several tables or types and none was chosen: their keys in `named_types`, in
  // source order. `name` and `root` are then the first one's.
  std::vector<std::string> parts;

  // The struct that a reference stands for; any other type itself.
  const Type& Resolve(const Type& type) const;
  // The root's members; empty if it is no struct.
  const std::vector<Field>& fields() const;
};

// Visits each of `schema.parts` as a schema of its own; `schema` itself if it has none.
Status ForEachPart(const Schema& schema, const std::function<Status(const Schema&)>& visit);

// For std::visit over a Shape.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace weir
