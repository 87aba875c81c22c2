// The SQLite file for what machines observe. Losing it loses no schema.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"

struct sqlite3;
struct sqlite3_stmt;

namespace weir::state {

// Values for the `?` of a statement. A list or an object is stored as its JSON.
using Values = std::initializer_list<Json>;

// Safe from any thread, and beside other processes. Errors start with the file.
class Database {
 public:
  // Makes the file if need be, and brings one of an earlier release up to date.
  static Result<std::unique_ptr<Database>> Open(const std::filesystem::path& file);
  ~Database();

  const std::filesystem::path& file() const { return file_; }

  // `sql` is one statement, and a literal: it is prepared once. Returns how many rows it changed.
  Result<int64_t> Run(const char* sql, Values values = {});
  // A row is an object, by the names of its columns.
  Result<std::vector<Json>> Rows(const char* sql, Values values = {});
  // `visit` must not run the same statement.
  Status ForEach(const char* sql, Values values, const std::function<Status(const Json&)>& visit);

  // All of `work`, or nothing if it fails. Other threads wait meanwhile. It may be nested.
  Status Transaction(const std::function<Status()>& work);

 private:
  explicit Database(std::filesystem::path file) : file_(std::move(file)) {}
  Status Script(const char* sql);
  Status Migrate();
  Result<sqlite3_stmt*> Prepare(const char* sql, Values values);
  std::unexpected<Error> Failure() const;

  std::filesystem::path file_;
  std::recursive_mutex mutex_;
  sqlite3* handle_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace weir::state
