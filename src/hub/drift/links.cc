#include "hub/drift/links.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "hub/discovery/survey.h"
#include "hub/stored_imports.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

constexpr auto kTargetPlatforms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"kafkaTopics", store::kKafka},
    {"unityTables", store::kUnityCatalog},
    {"snowflakeTables", "snowflake"},
    {"bigqueryTables", "bigquery"},
    {"icebergTables", "iceberg"},
});

// An end of a link. It need not be stored.
struct LinkEnd {
  std::string name;
  const store::Subject* subject = nullptr;
};

class LinkFinder {
 public:
  explicit LinkFinder(const std::vector<store::Subject>& subjects) {
    for (const store::Subject& subject : subjects)
      by_name_.emplace(ToLower(subject.name), &subject);
  }

  void Add(const store::Subject& subject, const Json& metadata) {
    const LinkEnd own{subject.DisplayName(), &subject};
    const bool is_topic = subject.platform == store::kKafka;
    for (const auto& [key, platform] : kTargetPlatforms) {
      if (is_topic && platform == store::kKafka) continue;
      for (const Json& target : metadata["deploymentTargets"][key].items()) {
        Link(own, Find(target, platform));
      }
    }
    // From one table to another, lineage is a transformation, and no promise of one shape.
    for (const std::string_view key : {"upstreamSources", "downstreamTargets"}) {
      for (const Json& entry : metadata["lineage"][key].items()) {
        const std::optional<std::string_view> platform = PlatformOfEntry(entry);
        if (!platform || is_topic == (platform == store::kKafka)) continue;
        const LinkEnd other = Find(entry, *platform);
        key == "upstreamSources" ? Link(other, own) : Link(own, other);
      }
    }
  }

  // Each is what is followed, and what follows it.
  const std::vector<std::pair<LinkEnd, LinkEnd>>& links() const { return links_; }

 private:
  // Empty for a table on any platform; nothing for a job or a dashboard.
  static std::optional<std::string_view> PlatformOfEntry(const Json& entry) {
    const std::string type = ToLower(entry["type"].text());
    if (type.contains("topic")) return store::kKafka;
    for (const auto& [key, platform] : kTargetPlatforms) {
      if (type.starts_with(platform.substr(0, platform.find('-')))) return platform;
    }
    if (type.contains("table") || type == "delta") return "";
    return std::nullopt;
  }

  LinkEnd Find(const Json& entry, std::string_view platform) const {
    std::string name = entry.is_object() ? entry["name"].text() : entry.text();
    const bool is_topic = platform == store::kKafka;
    if (is_topic && !name.ends_with("-value") && !name.ends_with("-key")) name += "-value";
    const std::string& context = entry["context"].text();
    const auto rank = [&](const store::Subject& subject) {
      return std::tuple(platform.empty() || subject.platform == platform, subject.name == name,
                        subject.context == store::HomeContext(subject.platform));
    };
    const store::Subject* best = nullptr;
    for (auto [at, end] = by_name_.equal_range(ToLower(name)); at != end; ++at) {
      const store::Subject& subject = *at->second;
      const bool fits =
          platform.empty() ? store::HoldsTables(subject.platform) : subject.platform == platform;
      if (!fits || (is_topic && subject.name != name)) continue;
      if (!context.empty() && subject.context != context) continue;
      if (best == nullptr || rank(subject) > rank(*best)) best = &subject;
    }
    return {best != nullptr ? best->DisplayName() : name, best};
  }

  // Both ends may declare one link.
  void Link(const LinkEnd& followed, const LinkEnd& follower) {
    if (followed.subject == follower.subject) return;
    const auto key = [](const LinkEnd& end) {
      return end.subject != nullptr ? end.subject->folder : end.name;
    };
    const std::array keys = {key(followed), key(follower)};
    if (seen_.emplace(std::ranges::min(keys), std::ranges::max(keys)).second) {
      links_.emplace_back(followed, follower);
    }
  }

  std::multimap<std::string, const store::Subject*> by_name_;
  std::set<std::pair<std::string, std::string>> seen_;
  std::vector<std::pair<LinkEnd, LinkEnd>> links_;
};

const std::string* WhyUnknown(const store::Subject& subject, const LiveView& live) {
  const auto find = [](const auto& reasons, const std::string& key) {
    return reasons.contains(key) ? &reasons.at(key) : nullptr;
  };
  const std::string name = subject.DisplayName() + '.';
  for (size_t end = 0; (end = name.find('.', end + 1)) != name.npos;) {
    if (const std::string* why = find(live.unknown, name.substr(0, end))) return why;
  }
  if (subject.platform == store::kKafka) return find(live.unknown_contexts, subject.context);
  return find(live.unreachable, subject.settings[kDiscoveryKey]["source"].text());
}

// An error says why the end is unknown.
Result<Document> ReadEnd(const store::Store& store, const LinkEnd& end, const LiveView& live,
                         bool is_follower) {
  if (end.subject == nullptr) return Invalid("{} is not in the store; import it", end.name);
  const Json& record = end.subject->settings[kDiscoveryKey];
  if (const std::string* why = WhyUnknown(*end.subject, live)) return Invalid("{}", *why);
  // A table is what its source last showed, whatever Git has proposed since.
  const auto seen = static_cast<int>(record["version"].AsInt().value_or(0));
  const bool is_seen = is_follower && std::ranges::contains(end.subject->versions, seen);
  WEIR_ASSIGN_OR_RETURN(const store::Version version,
                        store.Read(*end.subject, is_seen ? seen : end.subject->Latest()));
  return ReadStored(store, version);
}

Status CompareLink(const store::Store& store, const LinkEnd& followed, const LinkEnd& follower,
                   const LiveView& live, Drift& drift) {
  WEIR_ASSIGN_OR_RETURN(const Document expected, ReadEnd(store, followed, live, false));
  WEIR_ASSIGN_OR_RETURN(const Document actual, ReadEnd(store, follower, live, true));
  if (!follower.subject->settings[kDiscoveryKey]["droppedAt"].is_null()) {
    drift.detail = "the table has been dropped";
    drift.mend = "Create it again, or remove the link.";
  } else {
    WEIR_ASSIGN_OR_RETURN(drift.fields, LinkDifferences(expected, actual));
    if (drift.fields.empty()) return {};
    drift.mend =
        Format("Change {} to match {}, or the other way round.", follower.name, followed.name);
    drift.statements =
        MendingStatements(actual.schema, follower.subject->name, expected.schema, drift.fields);
  }
  drift.status = Drift::Status::kDrifted;
  // What follows can do with a spare optional column, or with allowing nulls that never come.
  drift.is_breaking = drift.fields.empty() || std::ranges::any_of(drift.fields, [](const auto& f) {
                        return !f.new_nullable || (f.change != Change::kAdded &&
                                                   f.change != Change::kNullabilityChanged);
                      });
  return {};
}

}  // namespace

Result<std::vector<Drift>> CompareLinks(const store::Store& store, const LiveView& live) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, store.Subjects());
  LinkFinder finder(subjects);
  for (const store::Subject& subject : subjects) {
    if (subject.LiveVersions().empty()) continue;
    WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(subject, subject.Latest()));
    finder.Add(subject, latest.metadata);
  }
  std::vector<Drift> drifts;
  for (const auto& [followed, follower] : finder.links()) {
    Drift& drift = drifts.emplace_back(Drift{.subject = follower.name, .follows = followed.name});
    if (const Status compared = CompareLink(store, followed, follower, live, drift); !compared) {
      drift.status = Drift::Status::kUnknown;
      drift.detail = compared.error().message;
    }
  }
  return drifts;
}

}  // namespace weir::hub
