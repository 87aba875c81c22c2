#include "jobs/alert_text.h"

#include <algorithm>

#include "base/encodings.h"
#include "policy/report/report.h"
#include "policy/report/wording.h"

namespace weir::jobs {
namespace {

using policy::Objection;

constexpr size_t kMostFindings = 500;
constexpr size_t kLongestText = 2'000;

// Slack takes 50 blocks, 150 characters in a header and 3,000 in a section.
constexpr size_t kMostSlackFindings = 20;
constexpr size_t kLongestSlackHeader = 150;
constexpr size_t kLongestSlackSection = 590;  // an escape makes five characters of one

std::vector<Objection> Gravest(const Alert& alert, size_t most) {
  std::vector<Objection> shown;
  for (const Objection* finding : policy::GravestFirst(alert.findings) | std::views::take(most)) {
    Objection& copy = shown.emplace_back(*finding);
    for (std::string* text : {&copy.rule, &copy.file, &copy.subject, &copy.field, &copy.message}) {
      *text = MendUtf8(Abridge(*text, kLongestText));
    }
  }
  return shown;
}

std::string Omitted(const Alert& alert, size_t shown) {
  return policy::Counted(alert.findings.size() - shown, "more finding") + " not shown.";
}

// Slack reads <!channel> and <url|text> as a mention and a link.
std::string EscapeSlack(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '&') {
      escaped += "&amp;";
    } else if (c == '<' || c == '>') {
      escaped += c == '<' ? "&lt;" : "&gt;";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

Json PlainBlock(std::string_view type, std::string_view text) {
  return Json::Object(
      {{"type", type},
       {"text", Json::Object({{"type", "plain_text"}, {"text", text}, {"emoji", false}})}});
}

}  // namespace

std::string Headline(const Alert& alert) {
  return Format("{}: {}", policy::WithoutControls(MendUtf8(Abridge(alert.title, 200))),
                policy::Tally(alert.findings));
}

Json WebhookBody(const Alert& alert) {
  const size_t errors =
      std::ranges::count(alert.findings, policy::Severity::kError, &Objection::severity);
  Json findings = Json::Array();
  for (const Objection& finding : Gravest(alert, kMostFindings)) {
    findings.Push(policy::ObjectionAsJson(finding));
  }
  return Json::Object({{"kind", alert.kind},
                       {"title", Headline(alert)},
                       {"link", alert.link.empty() ? Json() : Json(MendUtf8(alert.link))},
                       {"errors", errors},
                       {"warnings", alert.findings.size() - errors},
                       {"findings", findings}});
}

Json SlackBody(const Alert& alert) {
  const std::string headline = Headline(alert);
  Json blocks =
      Json::Array({PlainBlock("header", Abridge(EscapeSlack(headline), kLongestSlackHeader))});
  const std::vector<Objection> shown = Gravest(alert, kMostSlackFindings);
  for (Objection finding : shown) {
    finding.file.clear();  // a store's paths are long, and repeat the subject
    const std::string lines = policy::PlainLines(finding);
    blocks.Push(PlainBlock(
        "section", EscapeSlack(Abridge(lines.substr(0, lines.size() - 1), kLongestSlackSection))));
  }
  if (shown.size() < alert.findings.size()) {
    blocks.Push(PlainBlock("section", Omitted(alert, shown.size())));
  }
  if (!alert.link.empty()) {
    const std::string url = EscapeSlack(EncodePercents(alert.link, ":/?#[]@!$&'()*+,;=%"));
    blocks.Push(Json::Object(
        {{"type", "section"},
         {"text", Json::Object({{"type", "mrkdwn"}, {"text", Format("<{}|Details>", url)}})}}));
  }
  return Json::Object({{"text", EscapeSlack(headline)},
                       {"mrkdwn", false},
                       {"unfurl_links", false},
                       {"blocks", blocks}});
}

std::string EmailBody(const Alert& alert) {
  std::string body = Headline(alert) + "\n";
  if (!alert.link.empty()) body += MendUtf8(alert.link) + "\n";
  const std::vector<Objection> shown = Gravest(alert, kMostFindings);
  for (const Objection& finding : shown) body += "\n" + policy::PlainLines(finding);
  if (shown.size() < alert.findings.size()) body += "\n" + Omitted(alert, shown.size()) + "\n";
  return body;
}

}  // namespace weir::jobs
