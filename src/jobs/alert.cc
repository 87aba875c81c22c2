#include "jobs/alert.h"

#include <algorithm>
#include <ctime>

#include "base/glob.h"
#include "base/text.h"
#include "config/variables.h"
#include "jobs/alert_text.h"
#include "jobs/signature.h"
#include "net/http.h"
#include "net/mail.h"

namespace weir::jobs {
namespace {

constexpr size_t kLongestAnswer = size_t{1} << 20;

bool Matches(std::string_view pattern, std::string_view subject) {
  // A pattern without a context is for every context.
  const bool has_context = subject.starts_with(":.") && !pattern.starts_with(":.");
  return MatchesGlob(pattern, has_context ? subject.substr(subject.find(':', 2) + 1) : subject);
}

bool IsFor(const AlertChannel& channel, const policy::Objection& finding) {
  if (!finding.exemption.empty()) return false;
  if (finding.severity == policy::Severity::kWarning && !channel.takes_warnings) return false;
  return channel.subjects.empty() ||
         std::ranges::any_of(channel.subjects, [&](const std::string& each) {
           return Matches(each, finding.subject);
         });
}

// Visits a channel's target.
class Sender {
 public:
  Sender(const Alert& alert, const AlertChannel& channel) : alert_(alert), channel_(channel) {}

  Status operator()(const WebhookChannel& webhook) const {
    net::Request request{.body = ToJson(WebhookBody(alert_)), .repeatable = true};
    for (const auto& [name, text] : webhook.headers) {
      WEIR_ASSIGN_OR_RETURN(std::string value, ExpandVariables(text));
      request.headers.push_back({name, std::move(value)});
    }
    // The same for the same alert, so that a receiver can drop a repeat.
    WEIR_ASSIGN_OR_RETURN(const std::string id, HmacInHex(channel_.name, request.body));
    request.headers.push_back({"Weir-Delivery", id.substr(0, 32)});
    if (!webhook.secret.empty()) {
      WEIR_ASSIGN_OR_RETURN(const std::string secret, ExpandVariables(webhook.secret));
      const std::string now = std::to_string(std::time(nullptr));
      WEIR_ASSIGN_OR_RETURN(std::string signature, Signature(secret, now, request.body));
      request.headers.push_back({"Weir-Timestamp", now});
      request.headers.push_back({"Weir-Signature", std::move(signature)});
    }
    return Post(webhook.url, std::move(request));
  }

  // Slack may then show it twice, which is better than never.
  Status operator()(const SlackChannel& slack) const {
    return Post(slack.url, {.body = ToJson(SlackBody(alert_)), .repeatable = true});
  }

  Status operator()(const EmailChannel& email) const {
    net::MailServer server{.starttls = email.starttls};
    WEIR_ASSIGN_OR_RETURN(server.url, ExpandVariables(email.server));
    WEIR_ASSIGN_OR_RETURN(server.user, ExpandVariables(email.user));
    WEIR_ASSIGN_OR_RETURN(server.password, ExpandVariables(email.password));
    WEIR_ASSIGN_OR_RETURN(server.connection, Connection(email.server));
    net::Mail mail{.subject = "[Weir] " + Headline(alert_), .body = EmailBody(alert_)};
    WEIR_ASSIGN_OR_RETURN(mail.from, ExpandVariables(email.from));
    for (const std::string& address : email.to) {
      WEIR_ASSIGN_OR_RETURN(mail.to.emplace_back(), ExpandVariables(address));
    }
    return net::SendMail(server, mail);
  }

 private:
  Result<net::ConnectionOptions> Connection(std::string_view url) const {
    const std::chrono::seconds timeout(channel_.timeout_seconds);
    WEIR_ASSIGN_OR_RETURN(std::string ca_file, ExpandVariables(channel_.ca_file));
    return net::ConnectionOptions{
        .ca_file = std::move(ca_file),
        .connect_timeout = timeout,
        .timeout = timeout,
        .attempts = channel_.attempts,
        .host_is_secret = url.contains("${") || channel_.ca_file.contains("${")};
  }

  Status Post(std::string_view url, net::Request request) const {
    request.method = "POST";
    request.headers.push_back({"Content-Type", "application/json"});
    WEIR_ASSIGN_OR_RETURN(request.url, ExpandVariables(url));
    WEIR_ASSIGN_OR_RETURN(net::ConnectionOptions connection, Connection(url));
    WEIR_ASSIGN_OR_RETURN(net::HttpClient client,
                          net::HttpClient::Make({.connection = std::move(connection),
                                                 .redirects = net::Redirects::kNone,
                                                 .max_response_bytes = kLongestAnswer}));
    WEIR_ASSIGN_OR_RETURN(const net::Response response, client.Send(request));
    if (response.ok()) return {};
    // Not its body: an error page often repeats the URL.
    return Fail(ErrorKind::kIo, "the server answered with status {}{}", response.status,
                response.status / 100 == 3 ? ", a redirect, which is not followed" : "");
  }

  const Alert& alert_;
  const AlertChannel& channel_;
};

}  // namespace

Alert ForChannel(const Alert& alert, const AlertChannel& channel) {
  Alert chosen{.kind = alert.kind, .title = alert.title, .link = alert.link};
  for (const policy::Objection& finding : alert.findings) {
    if (IsFor(channel, finding)) chosen.findings.push_back(finding);
  }
  return chosen;
}

Result<size_t> SendAlert(const Alert& alert, const AlertChannel& channel) {
  const Alert chosen = ForChannel(alert, channel);
  if (chosen.findings.empty()) return 0;
  WEIR_RETURN_IF_ERROR(std::visit(Sender(chosen, channel), channel.target));
  return chosen.findings.size();
}

}  // namespace weir::jobs
