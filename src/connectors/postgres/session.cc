#include "connectors/postgres/session.h"

#include <libpq-fe.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "io/shared_library.h"
#include "net/loopback.h"

namespace weir::connectors::postgres {
namespace {

// clang-format off
#define WEIR_PQ_FUNCTIONS(EACH)                                                                  \
  EACH(conninfoParse) EACH(conninfoFree) EACH(connectdbParams) EACH(status) EACH(errorMessage)   \
  EACH(finish) EACH(exec) EACH(execParams) EACH(resultStatus) EACH(resultErrorField) EACH(clear) \
  EACH(ntuples) EACH(nfields) EACH(getvalue)
// clang-format on

struct Libpq {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here.
#define WEIR_DECLARE(name) decltype(&PQ##name) name = nullptr;
  WEIR_PQ_FUNCTIONS(WEIR_DECLARE)
#undef WEIR_DECLARE
};

const Result<Libpq>& LoadLibpq() {
  static const Result<Libpq> kLoaded = []() -> Result<Libpq> {
    WEIR_ASSIGN_OR_RETURN(const auto library, SharedLibrary::Load("libpq.so.5"));
    Libpq pq;
#define WEIR_FIND(name) WEIR_RETURN_IF_ERROR(library.Find("PQ" #name, pq.name));
    WEIR_PQ_FUNCTIONS(WEIR_FIND)
#undef WEIR_FIND
    return pq;
  }();
  return kLoaded;
}

// With an empty search path every name comes out qualified, and no user's function is called in
// place of the system's. The rest makes constants read the same whatever the role's settings are.
constexpr std::string_view kBegin =
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL search_path = '';"
    "SET LOCAL standard_conforming_strings = on; SET LOCAL quote_all_identifiers = off;"
    "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = UTC;"
    "SET LOCAL jit = off; SET LOCAL statement_timeout = ";

std::string FromEnvironment(const char* name, std::string_view otherwise) {
  const char* value = std::getenv(name);
  return std::string(value != nullptr && *value != '\0' ? value : otherwise);
}

bool IsOnThisMachine(std::string_view host) {
  return net::IsLoopbackHost(host) || (host.starts_with('/') && !host.contains(','));
}

// libpq gives no code for a connection that fails. What the server has answered is final, unless it
// is busy.
bool MayPass(std::string_view message) {
  if (message.contains("the database system is") || message.contains("too many")) return true;
  return !message.contains("FATAL") && !message.contains("certificate") &&
         !message.contains("password") && !message.contains("does not support SSL") &&
         !message.contains("invalid");
}

}  // namespace

Result<Server> Server::Of(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(const Libpq pq, LoadLibpq());
  const std::string url = access.Value("url");
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://")) {
    return Invalid("'url' must start with postgresql://");
  }
  // libpq would take a part of the password for the host, and quote it in its error.
  const size_t at = url.find('@');
  const bool is_sound =
      at == url.npos || (at == url.rfind('@') && at < url.find('/', url.find("//") + 2));
  const std::unique_ptr<PQconninfoOption, decltype(pq.conninfoFree)> parsed(
      is_sound ? pq.conninfoParse(url.c_str(), nullptr) : nullptr, pq.conninfoFree);
  if (!parsed) {
    return Invalid(
        "the URL is not postgresql://user:password@host:port/database?option=value; in a "
        "password, write @ / % as %40 %2F %25");
  }
  Server server;
  server.connection_ = access.connection;
  server.secrets_ = access.secrets;
  auto& options = server.options_;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    options[option->keyword] = option->val;
    if (option->dispchar[0] == '*') server.secrets_.emplace_back(option->val);
  }
  for (const char* key : {"user", "password"}) {
    if (!access.Value(key).empty()) options[key] = access.Value(key);
  }
  WEIR_RETURN_IF_ERROR(server.Secure(access));
  options["client_encoding"] = "UTF8";
  options.emplace("fallback_application_name", "weir");
  options.emplace("connect_timeout",
                  std::to_string(access.connection.connect_timeout.count() / 1000));
  return server;
}

Status Server::Secure(const Access& access) {
  if (access.options.is_untrusted) {
    for (const auto& [key, value] : options_) {
      constexpr std::array kPlain = {"host", "port", "dbname", "user", "password", "sslmode"};
      if (!std::ranges::contains(kPlain, key)) return Invalid("'{}' can be set only in Git", key);
    }
    if (!options_.contains("host") || !options_.contains("user") ||
        !options_.contains("password")) {
      return Invalid("it needs a host, a 'user' and a 'password'");
    }
    // Nothing that the server's own account has may stand in for them.
    options_["require_auth"] = "password,md5,scram-sha-256";
    options_["sslcertmode"] = options_["gssencmode"] = "disable";
  }
  const std::string& ca_file = access.connection.ca_file;
  if (!ca_file.empty()) options_["sslrootcert"] = ca_file;
  if (options_.contains("sslmode") || !FromEnvironment("PGSSLMODE", "").empty()) return {};
  // libpq's own default verifies nothing.
  const std::string host =
      options_.contains("host") ? options_["host"] : FromEnvironment("PGHOST", "localhost");
  if (ca_file.empty() && IsOnThisMachine(host) && !options_.contains("hostaddr")) return {};
  options_["sslmode"] = "verify-full";
  options_.emplace("sslrootcert", FromEnvironment("PGSSLROOTCERT", net::SystemAuthorities()));
  return {};
}

std::string Server::Origin() const {
  const auto option = [&](const char* key, const char* variable, std::string_view otherwise) {
    return options_.contains(key) ? options_.at(key) : FromEnvironment(variable, otherwise);
  };
  const std::string host = option("host", "PGHOST", "localhost");
  return Format("postgresql://{}:{}/{}", host.contains(':') ? Format("[{}]", host) : host,
                option("port", "PGPORT", "5432"),
                option("dbname", "PGDATABASE", option("user", "PGUSER", "")));
}

Result<std::vector<Rows>> Server::Read(std::span<const Query> queries) const {
  for (int failures = 1;; ++failures) {
    bool may_pass = false;
    Result<std::vector<Rows>> read = ReadOnce(queries, may_pass);
    if (read || !may_pass || !net::AwaitRetry(connection_, failures)) return read;
  }
}

Result<std::vector<Rows>> Server::ReadOnce(std::span<const Query> queries, bool& may_pass) const {
  const Libpq& pq = *LoadLibpq();
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : options_) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  const std::unique_ptr<PGconn, decltype(pq.finish)> connection(
      pq.connectdbParams(keys.data(), values.data(), /*expand_dbname=*/0), pq.finish);
  const auto failure = [&] {
    const std::string_view message = Trim(pq.errorMessage(connection.get()));
    const char* hint = message.contains("does not support SSL")
                           ? "; to go without TLS, add ?sslmode=disable to the URL"
                           : "";
    return Fail(ErrorKind::kIo, "{}{}", QuoteServer(message, secrets_), hint);
  };
  if (pq.status(connection.get()) != CONNECTION_OK) {
    may_pass = MayPass(pq.errorMessage(connection.get()));
    return failure();
  }

  using Answer = std::unique_ptr<PGresult, decltype(pq.clear)>;
  const auto check = [&](const Answer& answer, ExecStatusType expected) -> Status {
    if (pq.resultStatus(answer.get()) == expected) return {};
    // A table that is dropped while it is being described is an internal error, XX000.
    const char* code = pq.resultErrorField(answer.get(), PG_DIAG_SQLSTATE);
    may_pass = pq.status(connection.get()) != CONNECTION_OK ||
               (code != nullptr && std::ranges::contains(std::array{"XX000", "40001", "42P01"},
                                                         std::string_view(code)));
    return failure();
  };
  const std::string begin = Format("{}{}", kBegin, connection_.timeout.count());
  WEIR_RETURN_IF_ERROR(
      check({pq.exec(connection.get(), begin.c_str()), pq.clear}, PGRES_COMMAND_OK));
  std::vector<Rows> results;
  for (const Query& query : queries) {
    std::vector<const char*> given;
    given.reserve(query.parameters.size());
    for (const std::string& parameter : query.parameters) given.push_back(parameter.c_str());
    const Answer answer(pq.execParams(connection.get(), query.sql, static_cast<int>(given.size()),
                                      nullptr, given.data(), nullptr, nullptr, 0),
                        pq.clear);
    WEIR_RETURN_IF_ERROR(check(answer, PGRES_TUPLES_OK));
    Rows& rows = results.emplace_back(pq.ntuples(answer.get()));
    for (int row = 0; std::cmp_less(row, rows.size()); ++row) {
      for (int column = 0; column < pq.nfields(answer.get()); ++column) {
        rows[row].emplace_back(pq.getvalue(answer.get(), row, column));
      }
    }
  }
  return results;
}

}  // namespace weir::connectors::postgres
