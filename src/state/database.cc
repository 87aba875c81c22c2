#include "state/database.h"

#include <sqlite3.h>

#include "state/migrations.h"

namespace weir::state {
namespace {

constexpr int kApplicationId = 0x57656972;  // "Weir"
constexpr int kBusyMillis = 30'000;

int Bind(sqlite3_stmt* statement, int place, const Json& value) {
  if (value.is_null()) return sqlite3_bind_null(statement, place);
  if (const auto flag = value.AsBool()) return sqlite3_bind_int(statement, place, *flag ? 1 : 0);
  if (const auto whole = value.AsInt()) return sqlite3_bind_int64(statement, place, *whole);
  const std::string text = value.is_array() || value.is_object() ? ToJson(value) : value.text();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant.
  return sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_TRANSIENT,
                             SQLITE_UTF8);
}

Json Cell(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  std::string text(bytes == nullptr ? "" : bytes, sqlite3_column_bytes(statement, column));
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? Json::Number(std::move(text))
                                                        : Json(std::move(text));
}

}  // namespace

Result<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& file) {
  std::unique_ptr<Database> database(new Database(file));
  constexpr int kFlags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2(file.c_str(), &database->handle_, kFlags, nullptr) != SQLITE_OK) {
    return database->Failure();
  }
  sqlite3_busy_timeout(database->handle_, kBusyMillis);
  WEIR_RETURN_IF_ERROR(database->Migrate());
  // It does not wait for others. If it is turned away, one of them is doing the same.
  std::ignore = database->Script("PRAGMA journal_mode = WAL");
  WEIR_RETURN_IF_ERROR(database->Script("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON"));
  return database;
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

Status Database::Migrate() {
  const auto format_version = [&]() -> Result<size_t> {
    WEIR_ASSIGN_OR_RETURN(const auto rows, Rows("SELECT user_version, application_id, "
                                                "(SELECT count(*) FROM sqlite_schema) AS objects "
                                                "FROM pragma_user_version, pragma_application_id"));
    const Json& row = rows.front();
    if (row["application_id"].AsInt() != kApplicationId && row["objects"].AsInt() != 0) {
      return Invalid("{}: this SQLite file is not Weir's", file_.string());
    }
    const auto version = static_cast<size_t>(row["user_version"].AsInt().value_or(0));
    if (version <= Migrations().size()) return version;
    return Fail(ErrorKind::kUnsupported,
                "{}: it has format version {}, and this Weir reads up to {}; upgrade Weir",
                file_.string(), version, Migrations().size());
  };
  WEIR_ASSIGN_OR_RETURN(const size_t found, format_version());
  if (found == Migrations().size()) return {};
  return Transaction([&]() -> Status {
    WEIR_ASSIGN_OR_RETURN(const size_t version, format_version());  // again, under the lock
    for (const std::string& script : Migrations().subspan(version)) {
      WEIR_RETURN_IF_ERROR(Script(script.c_str()));
    }
    return Script(Format("PRAGMA user_version = {}; PRAGMA application_id = {}",
                         Migrations().size(), kApplicationId)
                      .c_str());
  });
}

std::unexpected<Error> Database::Failure() const {
  return Fail(ErrorKind::kIo, "{}: {}", file_.string(), sqlite3_errmsg(handle_));
}

Status Database::Script(const char* sql) {
  if (sqlite3_exec(handle_, sql, nullptr, nullptr, nullptr) != SQLITE_OK) return Failure();
  return {};
}

Result<sqlite3_stmt*> Database::Prepare(const char* sql, Values values) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != 0) {
    return Failure();
  }
  for (int place = 1; const Json& value : values) {
    if (Bind(statement, place++, value) != SQLITE_OK) return Failure();
  }
  return statement;
}

Status Database::ForEach(const char* sql, Values values,
                         const std::function<Status(const Json&)>& visit) {
  const std::scoped_lock lock(mutex_);
  WEIR_ASSIGN_OR_RETURN(sqlite3_stmt * statement, Prepare(sql, values));
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> reset(statement, sqlite3_reset);
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    Json row = Json::Object();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      row.Add(sqlite3_column_name(statement, column), Cell(statement, column));
    }
    WEIR_RETURN_IF_ERROR(visit(row));
  }
  if (code != SQLITE_DONE) return Failure();
  return {};
}

Result<int64_t> Database::Run(const char* sql, Values values) {
  const std::scoped_lock lock(mutex_);
  WEIR_RETURN_IF_ERROR(ForEach(sql, values, [](const Json&) { return Status(); }));
  return sqlite3_changes64(handle_);
}

Result<std::vector<Json>> Database::Rows(const char* sql, Values values) {
  std::vector<Json> rows;
  WEIR_RETURN_IF_ERROR(ForEach(sql, values, [&](const Json& row) {
    rows.push_back(row);
    return Status();
  }));
  return rows;
}

Status Database::Transaction(const std::function<Status()>& work) {
  const std::scoped_lock lock(mutex_);
  // IMMEDIATE, since a reader that turns writer cannot wait for another.
  const bool is_outermost = sqlite3_get_autocommit(handle_) != 0;
  WEIR_RETURN_IF_ERROR(Script(is_outermost ? "BEGIN IMMEDIATE" : "SAVEPOINT inner"));
  Status done = work();
  if (done) done = Script(is_outermost ? "COMMIT" : "RELEASE inner");
  if (!done) std::ignore = Script(is_outermost ? "ROLLBACK" : "ROLLBACK TO inner; RELEASE inner");
  return done;
}

}  // namespace weir::state
