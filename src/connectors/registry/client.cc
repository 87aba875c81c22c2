#include "connectors/registry/client.h"

namespace weir::connectors::registry {
namespace {

using net::WithPath;
using net::WithQuery;

Status Done(const Result<Json>& answer) {
  return answer.transform([](const Json&) {});
}

Result<std::string> TextAt(const Result<Json>& answer, std::string_view key) {
  if (!answer) return std::unexpected(answer.error());
  if ((*answer)[key].is_string()) return (*answer)[key].text();
  return Fail(ErrorKind::kNotFound, "the answer has no '{}'", key);
}

}  // namespace

Result<Client> Client::Open(const RegistrySettings& settings, std::string_view variable_prefix) {
  WEIR_ASSIGN_OR_RETURN(Connection connection, Connection::Open(settings, variable_prefix));
  return Client(std::move(connection));
}

std::string Client::UrlOf(std::string_view route, const SubjectName& subject) const {
  const std::string url = WithPath(connection_.url(), {route});
  return subject == SubjectName() ? url : WithPath(url, {subject.ToText()});
}

std::string Client::UrlOf(const Key& key) const {
  return WithPath(UrlOf("subjects", key.subject), {"versions", std::to_string(key.version)});
}

Result<Entry> Client::Read(const Key& key) {
  WEIR_ASSIGN_OR_RETURN(const Json object,
                        connection_.Call("GET", WithQuery(UrlOf(key), {{"deleted", "true"}})));
  WEIR_ASSIGN_OR_RETURN(Entry entry, ParseEntry(object));
  // Confluent's server falls back to a namesake in another context.
  if (entry.key != key) return Fail(ErrorKind::kNotFound, "the registry sent another version");
  return entry;
}

Result<Client::Registered> Client::Register(const Entry& entry) {
  const std::string url = WithPath(UrlOf("subjects", entry.key.subject), {"versions"});
  WEIR_ASSIGN_OR_RETURN(const Json answer, connection_.Call("POST", url, RegistrationBody(entry)));
  const std::optional<int> id = PositiveInt(answer["id"]);
  if (!id) return Fail(ErrorKind::kIo, "the registry answered a registration without an id");
  return Registered{*id, PositiveInt(answer["version"]).value_or(0)};
}

Result<int> Client::LookUp(const Entry& entry) {
  WEIR_ASSIGN_OR_RETURN(
      const Json answer,
      connection_.Call("POST", UrlOf("subjects", entry.key.subject), RegistrationBody(entry)));
  if (const std::optional<int> version = PositiveInt(answer["version"])) return *version;
  return Fail(ErrorKind::kIo, "the registry answered a look-up without a version");
}

Status Client::DeleteSoftly(const Key& key) {
  // A DELETE whose answer was lost is sent again, and then finds nothing.
  const Result<Json> answer = connection_.Call("DELETE", UrlOf(key));
  return IsNotFound(answer) ? Status() : Done(answer);
}

Status Client::DeleteForGood(const SubjectName& subject) {
  const std::string url = UrlOf("subjects", subject);
  for (const std::string& step : {url, WithQuery(url, {{"permanent", "true"}})}) {
    const Result<Json> answer = connection_.Call("DELETE", step);
    if (!IsNotFound(answer)) WEIR_RETURN_IF_ERROR(answer);
  }
  return {};
}

Result<std::string> Client::Level(const SubjectName& subject) {
  const std::string url = WithQuery(UrlOf("config", subject), {{"defaultToGlobal", "true"}});
  Result<std::string> level = TextAt(connection_.Call("GET", url), "compatibilityLevel");
  return IsNotFound(level) && subject != SubjectName() ? Level({}) : level;
}

Status Client::SetLevel(const SubjectName& subject, std::string_view level) {
  return Done(
      connection_.Call("PUT", UrlOf("config", subject), Json::Object({{"compatibility", level}})));
}

Result<std::optional<std::string>> Client::Mode(const SubjectName& subject) {
  const Result<std::string> mode = TextAt(connection_.Call("GET", UrlOf("mode", subject)), "mode");
  if (IsNotFound(mode)) return std::nullopt;
  return mode;
}

Status Client::SetMode(const SubjectName& subject, const std::optional<std::string>& mode) {
  const std::string url = UrlOf("mode", subject);
  if (!mode) {
    const Result<Json> answer = connection_.Call("DELETE", url);
    return IsNotFound(answer) ? Status() : Done(answer);
  }
  // Without `force`, entering IMPORT erases the subject's soft-deleted versions.
  return Done(connection_.Call("PUT", WithQuery(url, {{"force", "true"}}),
                               Json::Object({{"mode", *mode}})));
}

}  // namespace weir::connectors::registry
