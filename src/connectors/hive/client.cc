#include "connectors/hive/client.h"

#include <algorithm>

#include "base/text.h"
#include "net/url.h"

namespace weir::connectors::hive {
namespace {

constexpr std::string_view kScheme = "thrift://";
constexpr int kUsualPort = 9083;
// Without this capability, Hive 3 refuses to describe an insert-only transactional table.
constexpr int32_t kInsertOnlyTables = 2;

Slot::List ColumnsInto(std::vector<ddl::Column>& columns) {
  return [&columns] {
    ddl::Column& column = columns.emplace_back();
    return Slot::Struct{{1, &column.name}, {2, &column.type}, {3, &column.comment}};
  };
}

Slot::List TablesInto(std::vector<Entry>& entries, const std::string& database) {
  entries.clear();
  return [&] {
    Entry& entry = entries.emplace_back();
    ddl::HiveTable& table = entry.table;
    table.definition.name = {database, ""};
    const Slot::Struct serde = {{2, &table.serde}, {3, &table.serde_parameters}};
    const Slot::Struct storage = {
        {1, ColumnsInto(table.definition.columns)}, {2, &table.location}, {7, serde}};
    return Slot::Struct{{1, &table.definition.name[1]},
                        {3, &table.owner},
                        {7, storage},
                        {8, ColumnsInto(table.definition.partition_columns)},
                        {9, &table.parameters},
                        {12, &table.type},
                        {17, &entry.catalog}};
  };
}

// The result of a call whose answer is a struct around one list.
Slot Wrapped(Slot::List list) { return {0, Slot::Struct{Slot{1, std::move(list)}}}; }

}  // namespace

Result<Client> Client::Of(const Access& access) {
  const std::string text = access.Value("url");
  const std::string address = text.starts_with(kScheme) ? text.substr(kScheme.size()) : "";
  // The parser knows no such scheme, and gives a missing port as HTTP's.
  const Result<net::Url> url = net::ParseUrl("http://" + address);
  if (!url || url->path.size() > 1 || address.find_first_of("@?#,") != address.npos) {
    return Invalid("'url' must be thrift://host:port, of one metastore");
  }
  Client client;
  client.host_ = url->host;
  const bool has_port = address.find(':', address.rfind(']') + 1) != address.npos;
  client.port_ = has_port ? url->port : kUsualPort;
  client.connection_ = access.connection;
  const bool has_authority = !access.connection.ca_file.empty();
  client.uses_tls_ = access.Value("tls", has_authority ? "true" : "false") == "true";
  return client;
}

std::string Client::Origin() const { return Format("{}{}:{}", kScheme, host_, port_); }

Status Client::Connect(bool& may_pass) {
  WEIR_ASSIGN_OR_RETURN(net::Stream stream, net::Stream::Make(connection_));
  WEIR_RETURN_IF_ERROR(stream.Connect(host_, port_, uses_tls_, may_pass));
  rpc_ = std::make_unique<Rpc>(std::move(stream));
  return {};
}

Status Client::Call(const std::string& method, const Argument::Struct& arguments,
                    const Receiver& receiver) {
  for (int failures = 1;; ++failures) {
    bool may_pass = false;
    Status done = rpc_ ? Status() : Connect(may_pass);
    if (done) done = rpc_->Call(method, arguments, receiver(), may_pass);
    if (done || (done.error().kind != ErrorKind::kIo && done.error().kind != ErrorKind::kLimit)) {
      return done;
    }
    rpc_.reset();
    if (!may_pass || !net::AwaitRetry(connection_, failures)) return In(Origin(), done);
  }
}

Result<bool> Client::CallIfKnown(const std::string& method, const Argument::Struct& arguments,
                                 const Receiver& receiver) {
  if (unknown_methods_.contains(method)) return false;
  const Status done = Call(method, arguments, receiver);
  if (done) return true;
  if (done.error().kind != ErrorKind::kUnsupported) return std::unexpected(done.error());
  unknown_methods_.insert(method);
  return false;
}

Result<std::vector<std::string>> Client::Names(const std::string& method,
                                               const Argument::Struct& arguments) {
  std::vector<std::string> names;
  WEIR_RETURN_IF_ERROR(Call(method, arguments, [&] {
    names.clear();
    return Slot{0, &names};
  }));
  return names;
}

Result<std::vector<std::string>> Client::Databases() {
  Result<std::vector<std::string>> names = Names("get_all_databases", {});
  // It is the first call, on which a server that expects another greeting just hangs up.
  if (!names && names.error().message.ends_with(net::kClosedByPeer)) {
    names.error().message += "; does it want TLS (tls: true), or Kerberos, which Weir lacks?";
  }
  return names;
}

Result<std::vector<std::string>> Client::TableNames(const std::string& database) {
  return Names("get_all_tables", {Argument{1, database}});
}

Result<std::vector<Entry>> Client::Tables(const std::string& database,
                                          std::span<const std::string> names) {
  std::vector<Entry> entries;
  const Argument::Struct capabilities = {Argument{1, std::vector{kInsertOnlyTables}}};
  const Argument::Struct request = {{1, database}, {2, names}, {3, capabilities}};
  // Hive 2.3 brought this call, and 4.0.1 took away the other.
  WEIR_ASSIGN_OR_RETURN(const bool is_known,
                        CallIfKnown("get_table_objects_by_name_req", {Argument{1, request}},
                                    [&] { return Wrapped(TablesInto(entries, database)); }));
  if (is_known) return entries;
  WEIR_RETURN_IF_ERROR(Call("get_table_objects_by_name", {{1, database}, {2, names}},
                            [&] { return Slot{0, TablesInto(entries, database)}; }));
  return entries;
}

Status Client::ReadKey(ddl::Table& table) {
  std::vector<std::pair<int32_t, std::string>> parts;
  const Argument::Struct request = {{1, table.name[0]}, {2, table.name[1]}};
  WEIR_RETURN_IF_ERROR(CallIfKnown("get_primary_keys", {Argument{1, request}}, [&] {
    parts.clear();
    return Wrapped([&] {
      auto& [position, column] = parts.emplace_back();
      return Slot::Struct{{3, &column}, {4, &position}};
    });
  }));
  std::ranges::sort(parts);
  for (auto& [position, column] : parts) table.primary_key.push_back(std::move(column));
  return {};
}

Status Client::ReadNotNulls(const std::string& catalog, ddl::Table& table) {
  std::vector<std::string> names;
  const Argument::Struct request = {{1, catalog}, {2, table.name[0]}, {3, table.name[1]}};
  WEIR_RETURN_IF_ERROR(CallIfKnown("get_not_null_constraints", {Argument{1, request}}, [&] {
    names.clear();
    return Wrapped([&] { return Slot::Struct{Slot{4, &names.emplace_back()}}; });
  }));
  std::set<std::string> required;
  for (const std::string& name : names) required.insert(ToLower(name));
  for (auto* columns : {&table.columns, &table.partition_columns}) {
    for (ddl::Column& column : *columns) column.required = required.contains(ToLower(column.name));
  }
  return {};
}

Status Client::ReadConstraints(Entry& entry) {
  WEIR_RETURN_IF_ERROR(ReadKey(entry.table.definition));
  return ReadNotNulls(entry.catalog.empty() ? "hive" : entry.catalog, entry.table.definition);
}

}  // namespace weir::connectors::hive
