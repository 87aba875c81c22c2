#include "hub/graph/add_subjects.h"

#include <algorithm>
#include <set>

#include "base/encodings.h"
#include "base/text.h"
#include "graph/fields.h"
#include "hub/deploy/rules.h"
#include "hub/discovery/survey.h"
#include "hub/graph/contract_marks.h"
#include "hub/graph/node_ids.h"
#include "hub/service/released.h"
#include "store/layout.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

using graph::EdgeType;
using graph::Label;
using graph::NodeId;

// Whether `paths` has that of the field, or of one that it is nested in.
bool ListsPath(const std::set<std::string, std::less<>>& paths, std::string_view path) {
  for (size_t end = 0; end != path.npos && !paths.empty();) {
    end = path.find_first_of(".[{", end + 1);
    if (paths.contains(path.substr(0, end))) return true;
  }
  return false;
}

bool IsSensitive(const std::string& classification) {
  return !classification.empty() && !EqualsIgnoringCase(classification, "public") &&
         !EqualsIgnoringCase(classification, "internal");
}

class SubjectAdder {
 public:
  SubjectAdder(const store::Store& store, const LastUses& last_uses, const GraphOptions& options,
               Assembly& assembly)
      : store_(store),
        last_uses_(last_uses),
        options_(options),
        assembly_(assembly),
        outlines_(options.outlines != nullptr ? *options.outlines : own_outlines_) {}

  Status Run() {
    Result<Config> config = ReleasedConfig(store_);
    if (!config && config.error().kind != ErrorKind::kNotFound) {
      return std::unexpected(config.error());
    }
    if (config) rules_ = std::move(config->deployment.rules);
    WEIR_ASSIGN_OR_RETURN(marks_, ReadContractMarks(store_, assembly_.warnings));
    for (size_t subject = 0; subject < assembly_.subjects.size(); ++subject) {
      if (options_.interrupted && options_.interrupted()) {
        return Fail(ErrorKind::kIo, "building the graph was interrupted");
      }
      WEIR_RETURN_IF_ERROR(AddSubject(subject));
      own_outlines_.Sweep();
    }
    for (const auto& [referrer, target] : references_) {
      const std::optional<NodeId> found = assembly_.builder.Find(target);
      if (found) assembly_.builder.Connect({referrer, *found, EdgeType::kReferences});
    }
    return {};
  }

 private:
  Result<std::vector<store::Version>> ReadVersions(const store::Subject& subject) {
    std::vector<store::Version> versions;
    const std::vector<int> numbers =
        options_.only_fields_of ? std::vector{subject.Latest()} : subject.versions;
    for (const int number : numbers) {
      if (subject.Has(store::kDeletedVersions, number)) continue;
      Result<store::Version> version = store_.Read(subject, number);
      if (version) {
        versions.push_back(*std::move(version));
      } else if (version.error().kind == ErrorKind::kIo) {
        return std::unexpected(version.error());
      } else {
        assembly_.warnings.push_back(version.error().message);
      }
    }
    return versions;
  }

  Status AddSubject(size_t index) {
    WEIR_ASSIGN_OR_RETURN(const auto versions, ReadVersions(assembly_.subjects[index]));
    if (versions.empty()) return {};
    const store::Version& latest = versions.back();
    Assembly::Entry& entry = assembly_.entries[index];
    const store::Version* previous = nullptr;
    for (const store::Version& version : versions) {
      WEIR_ASSIGN_OR_RETURN(entry.current,
                            AddVersion(version, previous, entry.current, &version == &latest));
      entry.versions.push_back(entry.current);
      previous = &version;
    }
    entry.lineage = latest.metadata["lineage"];
    entry.targets = latest.metadata["deploymentTargets"];
    const std::string& platform = latest.subject.platform;
    if (platform == store::kKafka || store::HoldsTables(platform) || latest.format == "openapi" ||
        latest.format == "graphql") {
      assembly_.AddOwnDataset(index, latest.metadata["sourceInfo"]);
    }
    if (platform == store::kKafka) AddRegions(index, latest);
    return {};
  }

  Result<NodeId> AddVersion(const store::Version& version, const store::Version* previous,
                            NodeId before, bool is_latest) {
    auto outline = std::make_shared<const Outline>();
    const std::string id = SchemaNodeId(version.subject, version.number);
    const bool is_wanted = !options_.only_fields_of || options_.only_fields_of->contains(id);
    if (is_wanted && (is_latest || options_.is_complete)) {
      WEIR_ASSIGN_OR_RETURN(
          outline,
          outlines_.Of(store_, version, options_.is_complete ? previous : nullptr, is_latest));
    }
    if (!outline->fault.empty()) assembly_.warnings.push_back(outline->fault);
    graph::Builder& builder = assembly_.builder;
    const NodeId node = builder.Add({
        .label = Label::kSchema,
        .is_superseded = !is_latest,
        .is_dropped = !version.subject.settings[kDiscoveryKey]["droppedAt"].is_null(),
        .id = id,
        .name = version.Label(),
        .owner = version.metadata["governance"]["owner"].text(),
        .properties = SchemaProperties(version, outline->hash, is_latest),
    });
    if (previous != nullptr) builder.Connect({before, node, EdgeType::kEvolvedTo});
    if (outline->reads_previous) builder.Connect({node, before, EdgeType::kCompatibleWith});
    if (outline->is_read_by_previous) builder.Connect({before, node, EdgeType::kCompatibleWith});
    for (const auto& [name, target] : version.dependencies) {
      references_.emplace_back(
          node, SchemaNodeId({.context = target.context.value_or(""), .name = target.subject},
                             target.version.value_or(0)));
    }
    AddFields(version, node, *outline);
    return node;
  }

  std::string SchemaProperties(const store::Version& version, const std::string& hash,
                               bool is_latest) const {
    constexpr size_t kLongestIndexed = 4'000;
    const store::Subject& subject = version.subject;
    const Json& governance = version.metadata["governance"];
    const auto use = last_uses_.find({subject.context, subject.name});
    const bool is_used = is_latest && use != last_uses_.end();
    return PropertiesText(
        {{"schemaId", version.id},
         {"subject", Abridge(subject.name, kLongestIndexed)},
         {"context", subject.context},
         {"version", version.number},
         {"platform", subject.platform},
         {"schemaType", version.metadata["schemaType"].text()},
         {"hash", hash},
         {"classification", governance["classification"].text()},
         {"piiFields", StringList(TextsOf(governance["piiFields"]))},
         {"createdAt", version.metadata["createdAt"].text()},
         {"droppedAt", subject.settings[kDiscoveryKey]["droppedAt"].text()},
         {"lastUsedAt", is_used ? store::Timestamp(use->second / 1000) : Json()}});
  }

  void AddFields(const store::Version& version, NodeId schema, const Outline& outline) {
    std::set<std::string, std::less<>> recorded;
    for (const Json& path : version.metadata["governance"]["piiFields"].items()) {
      recorded.insert(ToLower(path.text()));
    }
    const auto marks = marks_.find(ToLower(version.subject.name));
    const std::string stem = SchemaStem(version.subject);
    const std::string_view owner = assembly_.builder[schema].owner;
    for (const Outline::Column& column : outline.columns) {
      const std::string path = ToLower(std::string_view(column.path).substr(column.part_length));
      const bool is_marked = marks != marks_.end() && marks->second.contains(path);
      const ColumnMark mark = is_marked ? marks->second.at(path) : ColumnMark();
      const bool is_declared = ListsPath(recorded, path) || column.has_pii_tag ||
                               mark.is_protected || EqualsIgnoringCase(mark.classification, "pii");
      assembly_.AddField(
          {.label = Label::kField,
           .is_pii = is_declared || !column.pii_kind.empty(),
           .is_tagged = is_declared || IsSensitive(mark.classification),
           .is_protected = mark.is_protected,
           .part_length = static_cast<uint16_t>(std::min<size_t>(column.part_length, UINT16_MAX)),
           .holder = schema,
           .id = FieldNodeId(stem, column.path),
           .name = column.path,
           .owner = owner,
           .properties = PropertiesText({{"type", column.type},
                                         {"nullable", column.nullable},
                                         {"piiKind", column.pii_kind},
                                         {"classification", mark.classification}})},
          column.is_of_first_part);
    }
  }

  // As `weir deploy` has it, `deploymentRegions` only narrows the rule.
  void AddRegions(size_t index, const store::Version& latest) {
    const auto rule = RuleFor(rules_, latest.subject.context, latest.subject.name);
    if (!rule) assembly_.warnings.push_back(rule.error().In(latest.subject.name).message);
    if (!rule || *rule == nullptr) return;
    const std::vector<std::string> listed = TextsOf(latest.metadata["deploymentRegions"]);
    for (const std::string& region : (*rule)->regions) {
      if (!listed.empty() && !std::ranges::contains(listed, region)) continue;
      assembly_.Place(
          index, assembly_.builder.Add(
                     {.label = Label::kRegion, .id = NodeIdOf("region", region), .name = region}));
    }
  }

  const store::Store& store_;
  const LastUses& last_uses_;
  const GraphOptions& options_;
  Assembly& assembly_;
  Outlines own_outlines_;
  Outlines& outlines_;
  std::vector<DeploymentRule> rules_;
  ContractMarks marks_;
  std::vector<std::pair<NodeId, std::string>> references_;  // to a node that may come later
};

}  // namespace

Status AddSubjects(const store::Store& store, const LastUses& last_uses,
                   const GraphOptions& options, Assembly& assembly) {
  return SubjectAdder(store, last_uses, options, assembly).Run();
}

}  // namespace weir::hub
