#include "hub/targets/deploy_all.h"

#include <algorithm>
#include <map>
#include <set>

#include "hub/discovery/record.h"
#include "hub/targets/iceberg_tables.h"
#include "hub/targets/kafka_topics.h"
#include "hub/targets/snowflake_tables.h"

namespace weir::hub::targets {
namespace {

using Assignments = std::vector<Assignment>;

// Imports tables that are as a deploy wants them. The catalog may have numbered their fields
// otherwise than the version does, which a scan would take for a conflict.
Result<std::string> StageTables(store::Writer& writer, Survey survey) {
  std::set<std::string> left;
  for (const connectors::SourceObject& object : survey.objects) {
    const std::string name = connectors::SubjectOf(object.name);
    WEIR_ASSIGN_OR_RETURN(const auto found,
                          writer.store().Candidates({survey.source.context(), name}));
    // A branch that is behind the release, or has gone on from it, would be muddled.
    const auto released = survey.stored.find(name);
    const int latest = released == survey.stored.end() ? 0 : released->second.Latest();
    if (latest != (found.empty() ? 0 : found.front().Latest())) left.insert(name);
  }
  std::erase_if(survey.objects, [&](const connectors::SourceObject& object) {
    return left.contains(connectors::SubjectOf(object.name));
  });
  WEIR_ASSIGN_OR_RETURN(const Discovery done, RecordSurvey(writer, survey, {.adopts = true}));
  for (const Discovered& object : done.objects) {
    if (object.outcome != Discovered::Outcome::kFailed) continue;
    return Fail(ErrorKind::kIo, "{}: {}", object.subject, object.detail);
  }
  return done.CommitMessage();
}

class FullDeployment {
 public:
  FullDeployment(store::Store store, const Config& config, const DeployOptions& options,
                 ReleasedBranch& branch)
      : store_(std::move(store)), config_(config), options_(options), branch_(branch) {}

  Result<DeployReport> Run() && {
    WEIR_ASSIGN_OR_RETURN(Assignments tables, Find(Kind::kIcebergTable));
    WEIR_ASSIGN_OR_RETURN(Assignments topics, Find(Kind::kKafkaTopic));
    WEIR_ASSIGN_OR_RETURN(Assignments advised, Find(Kind::kSnowflakeTable));
    // A catalog's tables are targets only while they are behind.
    const bool has_catalog = std::ranges::any_of(config_.deployment.sources, IsIcebergCatalog);
    if (!has_catalog && tables.empty() && topics.empty() && advised.empty()) {
      return hub::Deploy(store_, config_, options_);
    }
    const bool has_regions = !config_.deployment.regions.empty() || !options_.regions.empty();
    WEIR_ASSIGN_OR_RETURN(const store::Store planned, PlanTopics(topics));
    if (has_regions) WEIR_RETURN_IF_ERROR(CheckDeployment(planned, config_, options_));

    DeployTables(tables);
    if (!options_.dry_run) {
      WEIR_ASSIGN_OR_RETURN(topics, Publish());
    }
    for (Assignment& each : advised) {
      if (each.is_open()) each.Settle(PlanSnowflakeTable(store_, config_, each));
    }
    DeployReport report{.dry_run = options_.dry_run};
    if (has_regions) {
      WEIR_ASSIGN_OR_RETURN(report,
                            hub::Deploy(options_.dry_run ? planned : store_, config_, options_));
    }
    for (Assignments* list : {&tables, &topics, &advised}) {
      for (Assignment& each : *list) report.targets.push_back(std::move(each.status));
    }
    return report;
  }

 private:
  // A table is in no region, so a run for some regions leaves tables alone.
  Result<Assignments> Find(Kind kind) {
    if (kind != Kind::kKafkaTopic && !options_.regions.empty()) return Assignments();
    if (!found_) {
      WEIR_ASSIGN_OR_RETURN(found_, FindAssignments(store_, config_));
    }
    Assignments all = *found_;
    std::erase_if(all, [&](const Assignment& each) { return each.status.kind != kind; });
    return all;
  }

  Status GoOn() const {
    if (!options_.interrupted || !options_.interrupted()) return {};
    return Fail(ErrorKind::kIo, "the run was interrupted");
  }

  Status Write(const std::string& topic, const Operation& operation) {
    WEIR_ASSIGN_OR_RETURN(store_, branch_.Write(topic, operation));
    found_.reset();
    return {};
  }

  void DeployTables(Assignments& tables) {
    IcebergTables catalogs(store_, config_, options_);
    std::map<const Source*, std::vector<Assignment*>> unrecorded;
    for (Assignment& each : tables) {
      if (!each.is_open()) continue;
      each.Settle(GoOn().and_then([&] { return catalogs.Deploy(each); }));
      if (options_.dry_run || each.status.state != State::kInSync) continue;
      // One that is not listed is here only until it is recorded.
      if (each.status.deployed || !each.is_listed) {
        unrecorded[SourceOfTable(each, config_).value_or(nullptr)].push_back(&each);
      }
    }
    for (const auto& [source, deployed] : unrecorded) {
      const Status recorded = Record(*source, deployed);
      if (recorded) continue;
      for (Assignment* each : deployed) {
        each->status.Mark(
            State::kFailed,
            "the table has the version, but that is not recorded yet: " + recorded.error().message);
      }
    }
  }

  Status Record(const Source& source, const std::vector<Assignment*>& tables) {
    SurveyRequest request{.source = source};
    for (const Assignment* each : tables) request.named.push_back(each->status.name);
    WEIR_ASSIGN_OR_RETURN(const Survey survey, SurveySource(store_, request));
    return Write("deployed tables",
                 [&](store::Writer& writer) { return StageTables(writer, survey); });
  }

  // Returns the store as it would be with them.
  Result<store::Store> PlanTopics(Assignments& topics) const {
    if (topics.empty()) return store_;
    WEIR_ASSIGN_OR_RETURN(store::Writer sketch,
                          store::Writer::Sketch({store_, store_, store_, store_}));
    WEIR_RETURN_IF_ERROR(StageTopics(sketch, topics));
    return sketch.store();
  }

  Result<Assignments> Publish() {
    WEIR_ASSIGN_OR_RETURN(Assignments topics, Find(Kind::kKafkaTopic));
    WEIR_RETURN_IF_ERROR(PlanTopics(topics));
    if (std::ranges::none_of(topics, &Assignment::is_open)) return topics;
    Assignments staged;
    const Status written = GoOn().and_then([&] {
      return Write("published tables", [&](store::Writer& writer) {
        staged = topics;
        return StageTopics(writer, staged);
      });
    });
    Assignments released = topics;
    WEIR_RETURN_IF_ERROR(PlanTopics(released));
    for (size_t i = 0; i < topics.size(); ++i) {
      TargetStatus& status = topics[i].status;
      if (!topics[i].is_open()) continue;
      if (!written) {
        status.Mark(State::kFailed, written.error().message);
        continue;
      }
      status = staged[i].status;
      if (released[i].status.state == State::kInSync) {
        status.state = State::kInSync;
        status.deployed = true;
      } else if (status.state != State::kConflict) {
        status.Mark(State::kMissing,
                    Format("it is committed; {}, and deploy again", branch_.HowToRelease()));
      }
    }
    return topics;
  }

  store::Store store_;
  const Config& config_;
  const DeployOptions& options_;
  ReleasedBranch& branch_;
  std::optional<Assignments> found_;  // in `store_`
};

}  // namespace
}  // namespace weir::hub::targets

namespace weir::hub {

Result<DeployReport> DeployAll(store::Store store, const Config& config,
                               const DeployOptions& options, ReleasedBranch& branch) {
  return targets::FullDeployment(std::move(store), config, options, branch).Run();
}

}  // namespace weir::hub
