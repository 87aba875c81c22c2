// What the writers share.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/finding.h"
#include "schema/schema.h"

namespace weir {

struct WriteOptions {
  bool iceberg_profile = false;  // Avro as Iceberg's own files have it: fixed decimals and uuids
  std::string contract_id;       // of ODCS; if empty, the schema's name
  std::string dialect;           // of SQL; if empty, postgresql
};

struct Conversion {
  std::string text;
  // What the target cannot hold. A loss's rule says what was lost, and its detail why.
  std::vector<Finding> losses;
};

class Losses {
 public:
  // `target` starts a sentence: "Iceberg".
  explicit Losses(std::string_view target) : target_(target) {}

  void Add(std::string_view rule, std::string_view path, std::string detail);
  // "Iceberg has no place for `what`".
  void NoPlace(std::string_view rule, std::string_view path, std::string_view what);
  // "Iceberg has no enum; written as string".
  void Replaced(std::string_view path, const Type& original, const Type& written);
  void Attributes(std::string_view path, const Json& attributes);
  void Length(std::string_view path, const Constraints& constraints);
  void Key(std::string_view path, const Constraints& constraints);
  // Each of ValueRules(constraints) but for those that the target has `held`.
  void Rules(std::string_view path, const Constraints& constraints,
             std::span<const std::string_view> held = {});

  std::vector<Finding> Take() && { return std::move(losses_); }

 private:
  std::string_view target_;
  std::vector<Finding> losses_;
};

// Hands out names, none twice.
class UniqueNames {
 public:
  explicit UniqueNames(bool ignore_case = false) : ignore_case_(ignore_case) {}

  // Whether `name` was free.
  bool Reserve(const std::string& name);
  // `wanted`, or else "wanted_2" and so on.
  std::string Claim(const std::string& wanted);

 private:
  bool ignore_case_;
  std::unordered_map<std::string, int> suffixes_;
};

// The narrowest of int32, int64 and decimal(20,0) that holds the integer's values.
Shape WidenInteger(IntegerType integer);

// The inverse of ParseGeometry.
std::string GeometryName(const GeometryType& geometry);

}  // namespace weir
