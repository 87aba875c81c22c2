#include "connectors/unity/workspace.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/common/oauth.h"

namespace weir::connectors::unity {
namespace {

constexpr std::string_view kUnityRoutes = "/api/2.1/unity-catalog";

bool IsOverLimit(const net::Response& /*response*/, const Json& body) {
  return body["error_code"].text() == "REQUEST_LIMIT_EXCEEDED";
}

// Databricks answers 403 for a bad token too, which must not pass for a missing privilege.
std::optional<ErrorKind> KindOfFailure(const Json& body) {
  const std::string message = ToLower(body["message"].text() + body["error"]["message"].text());
  for (const char* words : {"invalid access token", "invalid token", "token is expired"}) {
    if (message.contains(words)) return ErrorKind::kIo;
  }
  if (IsOverLimit({}, body)) return ErrorKind::kIo;
  return std::nullopt;
}

}  // namespace

bool IsRefusal(const Error& error) {
  using enum ErrorKind;
  return error.kind == kUnsupported || error.kind == kNotFound || error.kind == kInvalid;
}

std::string FullName(const Name& name) { return Join(name, "."); }

bool IsOfDatabricks(const Json& securable) {
  return securable["full_name"].is_string() || securable["metastore_id"].is_string();
}

Workspace::Workspace(Rest rest, std::string url, const Access& access)
    : rest_(std::move(rest)),
      url_(std::move(url)),
      warehouse_(access.Value("warehouseId")),
      timeout_(access.connection.timeout) {}

Result<Workspace> Workspace::Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(std::string url, access.BaseUrl("url"));
  // Unity's own clients are given the URL with this.
  if (url.ends_with(kUnityRoutes)) url.resize(url.size() - kUnityRoutes.size());
  WEIR_ASSIGN_OR_RETURN(TokenSource token,
                        TokenOrClient(access, {url + "/oidc/v1/token", "all-apis", true}));
  WEIR_ASSIGN_OR_RETURN(Rest rest, Rest::Open(access, {.url = url,
                                                       .token = std::move(token),
                                                       .is_transient = IsOverLimit,
                                                       .kind_of = KindOfFailure}));
  return Workspace(std::move(rest), std::move(url), access);
}

std::string Workspace::Route(std::initializer_list<std::string_view> segments) const {
  return net::WithPath(url_ + std::string(kUnityRoutes), segments);
}

Result<std::vector<Json>> Workspace::ListAll(const std::string& url, std::string_view member) {
  // Without it Databricks does not page, and refuses a long listing. Zero leaves the size to it.
  const std::string first = net::WithQuery(url, {{"max_results", "0"}});
  std::vector<Json> items;
  WEIR_RETURN_IF_ERROR(ForEachPage([&](const std::string& token) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(
        const Json page,
        rest_.Get(token.empty() ? first : net::WithQuery(first, {{"page_token", token}})));
    if (!page.is_object() || !(page[member].is_array() || page[member].is_null())) {
      return Fail(ErrorKind::kIo, "the answer is no list of {}; is the source's URL right?",
                  member);
    }
    std::ranges::copy(page[member].items(), std::back_inserter(items));
    return page["next_page_token"].text();
  }));
  return items;
}

Result<std::optional<Json>> Workspace::Find(const Name& name) {
  constexpr std::array<std::string_view, 3> kLevels = {"catalogs", "schemas", "tables"};
  // No securable has a dot in its name, so such a name would lead to another one.
  const auto is_odd = [](const std::string& part) { return part.empty() || part.contains('.'); };
  if (name.empty() || name.size() > kLevels.size() || std::ranges::any_of(name, is_odd)) {
    return std::nullopt;
  }
  WEIR_ASSIGN_OR_RETURN(const net::Response response,
                        rest_.Send({.url = Route({kLevels[name.size() - 1], FullName(name)})}));
  // A proxy's 404 has no such code.
  const bool is_missing =
      response.status == 404 && ParseJson(response.body).value_or(Json())["error_code"].is_string();
  if (is_missing) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(Json found, rest_.Read(response));
  if (!found["name"].is_string()) {
    return Fail(ErrorKind::kIo, "the answer has no name; is the source's URL right?");
  }
  return found;
}

}  // namespace weir::connectors::unity
