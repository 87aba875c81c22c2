#include "hub/drift/ledger.h"

#include <map>

#include "base/clock.h"
#include "base/text.h"
#include "jobs/outbox.h"
#include "state/times.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

constexpr int kClosedDriftsKept = 10'000;

std::vector<policy::Objection> FindingsOf(const Json& drift, bool has_ended) {
  const std::string& follows = drift["follows"].text();
  const std::string against =
      follows.empty() ? Format("In {}, against Git", drift["source"].text()) : "Against " + follows;
  const policy::Objection whole{
      .rule = follows.empty() ? "source_drift" : "link_drift",
      .severity = drift["breaking"] == true ? policy::Severity::kError : policy::Severity::kWarning,
      .subject = drift["subject"].text()};
  const auto finding = [&](const std::string& field, const std::string& what, const Json& mend) {
    policy::Objection one = whole;
    one.field = field;
    one.message = has_ended ? Format("Resolved. {}: {}.", against, what)
                            : std::string(Trim(Format("{}: {}. {}", against, what, mend.text())));
    return one;
  };
  std::vector<policy::Objection> findings;
  for (const Json& field : drift["fields"].items()) {
    const auto type = [&](const char* key) {
      return field[key].is_null() ? "no such field" : field[key].text();
    };
    findings.push_back(finding(field["field"].text(),
                               Format("expected {}, found {}", type("expected"), type("actual")),
                               field["mend"]));
  }
  if (findings.empty()) findings.push_back(finding("", drift["detail"].text(), drift["mend"]));
  return findings;
}

class Ledger {
 public:
  Ledger(state::Database& state, const AlertSettings& alerts, const Sighting& sighting)
      : state_(state), alerts_(alerts), sighting_(sighting) {}

  Status Note() {
    WEIR_ASSIGN_OR_RETURN(const auto rows,
                          state_.Rows("SELECT * FROM drifts WHERE source = ? AND state = 'open'",
                                      {sighting_.source}));
    std::map<std::pair<std::string, std::string>, const Json*> open;
    for (const Json& row : rows) open[{row["subject"].text(), row["follows"].text()}] = &row;
    bool is_complete = sighting_.is_complete;
    for (const Drift& drift : sighting_.drifts) {
      const auto known = open.extract({drift.subject, drift.follows});
      // What could not be read may be a whole schema, with drifted tables in it.
      if (drift.status == Drift::Status::kUnknown && !sighting_.source.empty()) is_complete = false;
      if (drift.status == Drift::Status::kDrifted) {
        WEIR_RETURN_IF_ERROR(Open(drift, known ? known.mapped() : nullptr));
      } else if (known && drift.status == Drift::Status::kInSync) {
        WEIR_RETURN_IF_ERROR(End(*known.mapped()));
      }
    }
    if (!is_complete) return {};
    for (const auto& [key, row] : open) WEIR_RETURN_IF_ERROR(End(*row));
    return {};
  }

 private:
  Status Open(const Drift& drift, const Json* known) {
    Json report = DriftAsJson(drift);
    const std::string fingerprint = store::Sha256(ToJson(report["fields"]) + drift.detail);
    if (known != nullptr && (*known)["fingerprint"].text() == fingerprint) return {};
    if (known != nullptr) WEIR_RETURN_IF_ERROR(Close(*known, "superseded"));
    WEIR_ASSIGN_OR_RETURN(
        const auto added,
        state_.Rows("INSERT INTO drifts (source, subject, follows, fingerprint, is_recorded, "
                    "opened_at, report) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                    {sighting_.source, drift.subject, drift.follows, fingerprint,
                     sighting_.is_being_recorded, NowMillis(), report}));
    return Tell(added.front()["id"], report, /*has_ended=*/false);
  }

  Status End(const Json& row) {
    if (row["is_recorded"].AsInt() == 1) return Close(row, "recorded");
    WEIR_RETURN_IF_ERROR(Close(row, "resolved"));
    WEIR_ASSIGN_OR_RETURN(const Json report, ParseJson(row["report"].text()));
    return Tell(row["id"], report, /*has_ended=*/true);
  }

  Status Close(const Json& row, const char* how) {
    WEIR_RETURN_IF_ERROR(state_.Run("UPDATE drifts SET state = ?, closed_at = ? WHERE id = ?",
                                    {how, NowMillis(), row["id"]}));
    WEIR_RETURN_IF_ERROR(state_.Run("DELETE FROM drifts WHERE id < ? - ? AND state <> 'open'",
                                    {row["id"], kClosedDriftsKept}));
    return {};
  }

  // Its number keeps a receiver from taking a drift that has come back for a repeat.
  Status Tell(const Json& id, const Json& report, bool has_ended) {
    const std::string& subject = report["subject"].text();
    return jobs::Outbox(state_).Queue(
        {.kind = has_ended ? "drift_resolved" : "drift",
         .title = Format("{} {} in {}", has_ended ? "Resolved drift" : "Drift", id.text(), subject),
         .findings = FindingsOf(report, has_ended)},
        subject, alerts_);
  }

  state::Database& state_;
  const AlertSettings& alerts_;
  const Sighting& sighting_;
};

}  // namespace

Status NoteDrifts(state::Database& state, const AlertSettings& alerts, const Sighting& sighting) {
  return state.Transaction([&] { return Ledger(state, alerts, sighting).Note(); });
}

Result<Json> DriftHistory(state::Database& state, size_t most) {
  WEIR_ASSIGN_OR_RETURN(
      const auto rows,
      state.Rows("SELECT * FROM drifts ORDER BY state = 'open' DESC, id DESC LIMIT ?", {most}));
  Json history = Json::Array();
  for (const Json& row : rows) {
    WEIR_ASSIGN_OR_RETURN(Json drift, ParseJson(row["report"].text()));
    drift.Add("id", row["id"]);
    drift.Add("state", row["state"]);
    drift.Add("openedAt", state::TimeOf(row["opened_at"]));
    drift.Add("closedAt", state::TimeOf(row["closed_at"]));
    history.Push(std::move(drift));
  }
  return history;
}

}  // namespace weir::hub
