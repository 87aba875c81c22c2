#include "server/ui/routes.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "server/ui/embedded.h"

namespace weir::server {
namespace {

using Files = std::map<std::string_view, std::string_view>;

constexpr std::string_view kHtml = "text/html; charset=utf-8";
constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".woff2", "font/woff2"},
    {".md", "text/plain; charset=utf-8"},
});

constexpr std::string_view kNotBuilt = R"(<!doctype html>
<html lang="en"><title>Weir</title>
<h1>This weir was built without its web UI</h1>
<p>Run <code>./dev build</code> in the checkout, and start the server again. The API works as it is.
)";

Files Unpack(std::string_view bundle) {
  Files files;
  while (bundle.contains('\n')) {
    const std::string_view head = bundle.substr(0, bundle.find('\n'));
    const size_t space = head.rfind(' ');
    size_t size = 0;
    std::from_chars(head.data() + space + 1, head.data() + head.size(), size);
    bundle.remove_prefix(head.size() + 1);
    files.emplace(head.substr(0, space), bundle.substr(0, size));
    bundle.remove_prefix(std::min(size, bundle.size()));
  }
  return files;
}

std::optional<std::string_view> FindFile(std::string_view name) {
  static const Files files = Unpack(EmbeddedUi());
  const auto found = files.find(name);
  return found == files.end() ? std::nullopt : std::optional(found->second);
}

// Empty if it holds what could end a directive.
std::string_view OriginOf(std::string_view url) {
  const std::string_view origin = url.substr(0, url.find('/', url.find("//") + 2));
  return origin.find_first_of(" ;,'*") == std::string_view::npos ? origin : "";
}

// Signing in is the one thing for which the page talks to another server.
std::string ContentPolicy(const ServerSettings& settings) {
  return Format(
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
      "connect-src 'self'{}{}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
      "require-trusted-types-for 'script'",
      settings.oidc ? " " : "", settings.oidc ? OriginOf(settings.oidc->issuer) : "");
}

Response Page(const ServerSettings& settings) {
  return {.body = std::string(FindFile("index.html").value_or(kNotBuilt)),
          .content_type = kHtml,
          .headers = {{"Content-Security-Policy", ContentPolicy(settings)},
                      {"Referrer-Policy", "same-origin"},
                      {"Cross-Origin-Opener-Policy", "same-origin"},
                      {"Cache-Control", "no-cache"}}};
}

// An asset's name holds a hash of its content.
Response Asset(const Request& request) {
  const std::string name = Format("assets/{}", request.Parameter("file"));
  const auto type =
      std::ranges::find_if(kTypes, [&](const auto& each) { return name.ends_with(each.first); });
  std::optional<std::string_view> content = FindFile(name);
  if (!content || type == kTypes.end()) return ErrorResponse(404, "no such file");
  Response response{.content_type = type->second, .headers = {{"Vary", "Accept-Encoding"}}};
  if (name.contains('-'))
    response.headers.push_back({"Cache-Control", "max-age=31536000, immutable"});
  const std::optional<std::string_view> packed = FindFile(name + ".gz");
  if (packed && request.Header("accept-encoding").contains("gzip")) {
    content = packed;
    response.headers.push_back({"Content-Encoding", "gzip"});
  }
  response.body = *content;
  return response;
}

// What the page must know before anyone has signed in.
Response SignInMethods(const ServerSettings& settings) {
  Json oidc;
  if (settings.oidc) {
    oidc = Json::Object({{"issuer", settings.oidc->issuer}, {"clientId", settings.oidc->audience}});
  }
  return JsonResponse(Json::Object({{"oidc", std::move(oidc)}}));
}

}  // namespace

std::vector<Route> UiRoutes(const std::function<ServerSettings()>& settings) {
  std::vector<Route> routes;
  const auto add = [&](const char* pattern, Handler handler) {
    routes.push_back({"GET", pattern, Role::kAnyone, Lane::kRead, std::move(handler)});
  };
  add("/ui/assets/{file}", Asset);
  add("/ui/sign-in.json", [settings](const Request&) { return SignInMethods(settings()); });
  // Each view has a URL, and the one page finds its own way there.
  for (const char* pattern :
       {"/ui", "/ui/{view}", "/ui/{view}/{part}", "/ui/{view}/{context}/{subject}"}) {
    add(pattern, [settings](const Request&) { return Page(settings()); });
  }
  return routes;
}

}  // namespace weir::server
