#include "connectors/postgres/postgres.h"

#include <map>
#include <ranges>
#include <set>

#include "connectors/postgres/queries.h"
#include "connectors/postgres/session.h"

namespace weir::connectors::postgres {
namespace {

using Row = std::vector<std::string>;

// So that a table's DDL stands alone, it starts with the types that it needs.
class UserTypes {
 public:
  explicit UserTypes(const Rows& rows) {
    for (const Row& row : rows) types_.emplace(row[kOid], &row);
  }

  std::string StatementsFor(std::string_view oids) const {
    std::string statements;
    std::set<std::string_view> written;
    Write(oids, written, statements);
    return statements;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): each type is entered once.
  void Write(std::string_view oids, std::set<std::string_view>& written, std::string& out) const {
    for (const auto oid : std::views::split(oids, ' ')) {
      const auto type = types_.find(std::string_view(oid));
      if (type == types_.end() || !written.insert(type->first).second) continue;
      Write((*type->second)[kUses], written, out);
      out += (*type->second)[kStatement];
    }
  }

  std::map<std::string_view, const Row*> types_;
};

SourceObject TableOf(const std::string& database, const Row& row, const UserTypes& types) {
  SourceObject table{.name = {database, row[kSchema], row[kTable]},
                     .format = SchemaFormat::kSql,
                     .text = Format("{}{}{}\n);\n{}", types.StatementsFor(row[kTypes]),
                                    row[kColumns], row[kConstraints], row[kComments]),
                     .dialect = "postgresql",
                     .table_type = row[kKind],
                     .description = row[kComment]};
  if (row[kReads].empty()) return table;
  const Json reads = ParseJson(row[kReads]).value_or(Json());
  for (const Json& read : reads.items()) {
    const Name name = TextsOf(read);
    if (name.size() == 2) table.upstream.push_back({database, name[0], name[1]});
  }
  return table;
}

class PostgresConnector : public Connector {
 public:
  explicit PostgresConnector(Server server) : server_(std::move(server)) {}

  std::string Origin() const override { return server_.Origin(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    WEIR_ASSIGN_OR_RETURN(const auto read,
                          server_.Read(std::array{Query{kDatabaseQuery}, Query{kNamesQuery}}));
    const std::string& database = read[0][0][0];
    if (parent.empty()) return std::vector{database};
    std::set<std::string> names;
    for (const Row& row : read[1]) {
      if (parent == Name{database}) names.insert(row[kSchema]);
      if (parent == Name{database, row[kSchema]}) names.insert(row[kTable]);
    }
    return std::vector(names.begin(), names.end());
  }

  Status Discover(Scan& scan) override {
    Json named = Json::Array();
    for (const Name& name : scan.Named()) named.Push(name.back());
    WEIR_ASSIGN_OR_RETURN(auto read,
                          server_.Read(std::array{Query{kDatabaseQuery}, Query{kTypesQuery},
                                                  Query{kTablesQuery, {ToJson(named)}}}));
    const std::string& database = read[0][0][0];
    const UserTypes types(read[1]);
    Rows& tables = read[2];
    std::erase_if(
        tables, [&](const Row& row) { return !scan.Wants({database, row[kSchema], row[kTable]}); });
    scan.Expect(tables.size());
    for (const Row& row : tables) WEIR_RETURN_IF_ERROR(scan.Found(TableOf(database, row, types)));
    return {};
  }

 private:
  Server server_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(Server server, Server::Of(access));
  return std::make_unique<PostgresConnector>(std::move(server));
}

}  // namespace weir::connectors::postgres
