#include "jobs/outbox.h"

#include <algorithm>
#include <set>

#include "base/clock.h"
#include "policy/report/report.h"
#include "state/times.h"

namespace weir::jobs {
namespace {

constexpr int64_t kSecond = 1000;
constexpr int64_t kHold = 60 * kSecond;
constexpr int64_t kLongestWait = 3600 * kSecond;
constexpr int64_t kPatience = int64_t{7} * 24 * 3600 * kSecond;
constexpr int kAlertsKept = 10'000;
// Beyond so many topics at once, a channel gets one message for all.
constexpr size_t kMostMessages = 10;

using Rows = std::vector<const Json*>;

// Consecutive rows of one kind are one message, so that a drift's end never overtakes its start.
std::vector<Rows> Messages(const std::vector<Json>& rows) {
  std::set<std::string> topics;
  for (const Json& row : rows) topics.insert(row["topic"].text());
  std::vector<Rows> messages;
  std::map<std::string, size_t> latest;
  for (const Json& row : rows) {
    const auto [at, is_new] =
        latest.emplace(topics.size() > kMostMessages ? "" : row["topic"].text(), messages.size());
    if (is_new || (*messages[at->second].front())["kind"] != row["kind"]) {
      at->second = messages.size();
      messages.emplace_back();
    }
    messages[at->second].push_back(&row);
  }
  return messages;
}

Result<Alert> Joined(const Rows& rows) {
  const Json& first = *rows.front();
  Alert alert{.kind = first["kind"].text(), .title = first["title"].text()};
  if (rows.size() > 1) alert.title += Format(" and {} more", rows.size() - 1);
  for (const Json* row : rows) {
    WEIR_ASSIGN_OR_RETURN(const Json findings, ParseJson((*row)["findings"].text()));
    for (const Json& finding : findings.items()) {
      WEIR_ASSIGN_OR_RETURN(alert.findings.emplace_back(), policy::ObjectionFromJson(finding));
    }
  }
  return alert;
}

}  // namespace

Status Outbox::Queue(const Alert& alert, const std::string& topic, const AlertSettings& settings) {
  for (const AlertChannel& channel : settings.channels) {
    Json findings = Json::Array();
    for (const policy::Objection& finding : ForChannel(alert, channel).findings) {
      findings.Push(policy::ObjectionAsJson(finding));
    }
    if (findings.items().empty()) continue;
    const int64_t now = NowMillis();
    WEIR_RETURN_IF_ERROR(
        state_.Run("INSERT INTO alerts (channel, kind, topic, title, findings, created_at, due_at) "
                   "VALUES (?, ?, ?, ?, ?, ?, ?)",
                   {channel.name, alert.kind, topic, alert.title, findings, now, now + kHold}));
  }
  WEIR_RETURN_IF_ERROR(state_.Run(
      "DELETE FROM alerts WHERE id < (SELECT max(id) FROM alerts) - ? AND status <> 'pending'",
      {kAlertsKept}));
  return {};
}

Status Outbox::Release(bool with_failed) {
  WEIR_RETURN_IF_ERROR(
      state_.Run("UPDATE alerts SET due_at = 0 WHERE status = 'pending' AND (attempts = 0 OR ?)",
                 {with_failed}));
  return {};
}

Result<std::vector<std::string>> Outbox::SendDue(const AlertSettings& settings) {
  WEIR_RETURN_IF_ERROR(
      state_.Run("UPDATE alerts SET status = 'failed' WHERE status = 'pending' AND created_at < ?",
                 {NowMillis() - kPatience}));
  std::vector<std::string> failures;
  for (const AlertChannel& channel : settings.channels) {
    WEIR_RETURN_IF_ERROR(Send(channel, failures));
  }
  return failures;
}

Status Outbox::Send(const AlertChannel& channel, std::vector<std::string>& failures) {
  // They are claimed for as long as sending may take, so that no other process sends them too. None
  // goes while an earlier one waits.
  const int64_t now = NowMillis();
  const int64_t claim = static_cast<int64_t>(kMostMessages) * channel.attempts *
                        (channel.timeout_seconds + 1) * kSecond;
  WEIR_ASSIGN_OR_RETURN(
      std::vector<Json> rows,
      state_.Rows("UPDATE alerts SET claimed_until = ?3 WHERE status = 'pending' AND channel = ?1 "
                  "AND id < coalesce((SELECT min(id) FROM alerts WHERE status = 'pending' AND "
                  "channel = ?1 AND max(due_at, claimed_until) > ?2), 1 << 62) RETURNING *",
                  {channel.name, now, now + claim}));
  std::ranges::sort(rows, {}, [](const Json& row) { return row["id"].AsInt(); });
  Result<size_t> sent = 0;
  for (const Rows& message : Messages(rows)) {
    if (sent)
      sent = Joined(message).and_then([&](const Alert& a) { return SendAlert(a, channel); });
    for (const Json* row : message) {
      const int64_t tries = (*row)["attempts"].AsInt().value_or(0);
      const int64_t wait = std::min(kSecond << std::min<int64_t>(tries, 20), kLongestWait);
      WEIR_RETURN_IF_ERROR(state_.Run(
          "UPDATE alerts SET status = ?, attempts = attempts + 1, sent_at = ?, error = ?, "
          "due_at = ?, claimed_until = 0 WHERE id = ?",
          {sent ? "sent" : "pending", sent ? NowMillis() : Json(),
           sent ? Json() : sent.error().message, NowMillis() + wait, (*row)["id"]}));
    }
  }
  if (!sent) failures.push_back(sent.error().In(channel.name).message);
  return {};
}

Result<Json> Outbox::Recent(size_t most) {
  WEIR_ASSIGN_OR_RETURN(const auto rows,
                        state_.Rows("SELECT * FROM alerts ORDER BY id DESC LIMIT ?", {most}));
  Json alerts = Json::Array();
  for (const Json& row : rows) {
    Json alert = Json::Object();
    for (const char* key : {"id", "kind", "title", "channel", "status", "attempts", "error"}) {
      alert.Add(key, row[key]);
    }
    alert.Add("createdAt", state::TimeOf(row["created_at"]));
    alert.Add("sentAt", state::TimeOf(row["sent_at"]));
    WEIR_ASSIGN_OR_RETURN(Json findings, ParseJson(row["findings"].text()));
    alert.Add("findings", std::move(findings));
    alerts.Push(std::move(alert));
  }
  return alerts;
}

}  // namespace weir::jobs
