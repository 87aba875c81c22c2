// Foreign keys of one column. The model has "shop.customers.id"; ODCS 3.1 allows "customers.id".
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "schema/schema.h"

namespace weir::odcs {

class RelationshipReader {
 public:
  // Makes the object's properties known by their names and ids. `table` is its name in the model.
  void AddObject(const Json& object, const std::string& table);

  // "table.column" for a relationship of one column that says no more than that; else nothing.
  std::optional<std::string> PlainTarget(const Json& relationship) const;
  // The same whatever else it says.
  std::optional<std::string> Target(const Json& relationship) const;
  // The column that an object's relationship is from, if that is one column of `table`.
  std::optional<std::string> Source(const Json& relationship, const std::string& table) const;

 private:
  struct Table {
    std::string name;
    std::map<std::string, std::string> columns;
  };
  // The table and column in the model's names, if the contract has them.
  std::optional<std::pair<std::string, std::string>> Find(std::string_view reference) const;

  std::vector<Table> tables_;
  std::map<std::string, size_t> indexes_;
};

class RelationshipWriter {
 public:
  void AddTable(const std::string& table, const StructType& columns);

  // Nothing unless the short form leads to that column from the table `from`.
  std::optional<Json> Write(const std::string& reference, std::string_view from) const;

  // Whether another of the tables has the same last name.
  bool IsAmbiguous(std::string_view table) const;

 private:
  struct Table {
    std::string name;
    std::set<std::string> columns;
    bool is_ambiguous = false;
  };

  std::map<std::string, Table> by_last_name_;
};

}  // namespace weir::odcs
