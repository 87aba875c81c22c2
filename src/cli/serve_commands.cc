#include "cli/serve_commands.h"

#include <cstdio>
#include <iostream>

#include "base/yaml.h"
#include "cli/output.h"
#include "cli/store_option.h"
#include "server/access/secrets.h"
#include "server/server.h"

namespace weir::cli {
namespace {

constexpr int kLastPort = 65535;

// One write for each line, so that threads do not mix theirs.
void LogLine(std::string_view line) { std::fputs(Format("{}\n", line).c_str(), stderr); }

void Announce(const std::string& url) { std::cout << "Serving on " << url << '\n' << std::flush; }

Result<Outcome> RunServe(const Arguments& arguments) {
  const int64_t port = *arguments.Count("--port");
  if (port > kLastPort) return Invalid("--port is at most {}", kLastPort);
  if (arguments.Value("--tls-cert").empty() != arguments.Value("--tls-key").empty()) {
    return Invalid("--tls-cert and --tls-key go together");
  }
  WEIR_RETURN_IF_ERROR(
      server::Serve({.registry = {.store = arguments.Value("--store"),
                                  .remote = arguments.Value("--remote"),
                                  .branch = arguments.Value("--branch"),
                                  .is_protected = arguments.Has("--protected")},
                     .listener = {.host = arguments.Value("--host"),
                                  .port = static_cast<int>(port),
                                  .certificate_file = arguments.Value("--tls-cert"),
                                  .key_file = arguments.Value("--tls-key")},
                     .config = arguments.Value("--config"),
                     .log_requests = arguments.Has("--log-requests"),
                     .follows_schedules = !arguments.Has("--no-schedules"),
                     .log = LogLine,
                     .ready = Announce}));
  return Outcome::kFine;
}

Result<Outcome> RunToken(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const std::string token, server::NewToken());
  Json entry =
      Json::Object({{"name", arguments.Value("NAME")}, {"role", arguments.Value("--role")}});
  if (arguments.Has("--email")) entry.Add("email", arguments.Value("--email"));
  if (arguments.Has("--expires")) entry.Add("expires", arguments.Value("--expires"));
  entry.Add("sha256", server::HashOfToken(token));
  WEIR_RETURN_IF_ERROR(ParseApiToken(entry));
  if (!WantsText(arguments)) {
    PrintReport(arguments, Json::Object({{"token", token}, {"entry", entry}}));
    return Outcome::kFine;
  }
  const Json section = Json::Object({{"tokens", Json::Array({entry})}});
  Print(Format("{}\n\nThe token is kept nowhere. It works once weir.yaml has its hash:\n\n{}",
               token, ToYaml(Json::Object({{"server", section}}))));
  return Outcome::kFine;
}

}  // namespace

Command ServeCommand() {
  return {
      .name = "serve",
      .summary = "Serve the store: Weir's API and Confluent's registry protocol",
      .example = "weir serve --port 8081",
      .options = {{.name = "--port",
                   .help = "0 takes a free one",
                   .kind = Option::Kind::kCount,
                   .default_value = "8081"},
                  {.name = "--host",
                   .help = "The address to listen on; off loopback, callers must authenticate",
                   .default_value = "127.0.0.1"},
                  StoreOption(),
                  {.name = "--remote",
                   .help =
                       "A Git remote to follow and push to; --store is then a bare clone of it"},
                  {.name = "--branch", .help = "The branch to serve; by default HEAD's"},
                  {.name = "--protected",
                   .help = "Never write to that branch; the API proposes changes on new ones",
                   .kind = Option::Kind::kFlag},
                  {.name = "--tls-cert", .help = "Serve HTTPS with this PEM certificate and chain"},
                  {.name = "--tls-key", .help = "Its private key, in PEM"},
                  {.name = "--config",
                   .help = "Take the server section from this weir.yaml, not from the store's"},
                  {.name = "--no-schedules",
                   .help = "Leave scheduled scans and the watch on links to another replica",
                   .kind = Option::Kind::kFlag},
                  {.name = "--log-requests",
                   .help = "Log each request to standard error, as a line of JSON",
                   .kind = Option::Kind::kFlag}},
      .run = RunServe};
}

Command TokenCommand() {
  return {
      .name = "token",
      .summary = "Make an API token for weir serve, and its entry for weir.yaml",
      .example = "weir token ci --role editor --email ci@example.com",
      .options = {{.name = "NAME", .help = "Whose it is; their commits' author", .required = true},
                  {.name = "--role",
                   .help = "Each may do what those before it may",
                   .choices = {"viewer", "editor", "approver", "admin"},
                   .default_value = "viewer"},
                  {.name = "--email", .help = "The address in their commits"},
                  {.name = "--expires", .help = "The last day on which it works: YYYY-MM-DD"},
                  FormatOption()},
      .run = RunToken};
}

}  // namespace weir::cli
