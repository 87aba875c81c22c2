#include "hub/targets/kafka_topics.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "formats/common/reading.h"
#include "hub/derived_forms.h"
#include "hub/register_version.h"
#include "hub/stored_imports.h"
#include "store/layout.h"

namespace weir::hub::targets {
namespace {

bool IsTopicName(std::string_view name) {
  constexpr size_t kLongestTopic = 249;
  return name.size() <= kLongestTopic && std::ranges::all_of(name, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
         });
}

Result<store::Subject> SubjectOfTopic(const store::Writer& writer, const std::string& topic) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference name, store::ParseSubjectName(topic));
  if (!IsTopicName(name.subject)) return Invalid("Kafka allows no topic of this name");
  const std::string context = name.context.value_or(std::string(store::kDefaultContext));
  const std::string subject = name.subject + "-value";
  WEIR_ASSIGN_OR_RETURN(const auto found, writer.store().Candidates({context, subject}));
  if (found.empty()) return writer.NewSubject(std::string(store::kKafka), context, subject);
  if (found.front().platform == store::kKafka) return found.front();
  return Invalid("the subject {} is on {}", subject, found.front().platform);
}

// What restricts the table restricts its topic. An approval is of one version.
Json PublishedMetadata(const store::Version& table) {
  Json metadata = Json::Object();
  for (const char* key : {"description", "tags", "deploymentRegions"}) {
    if (!table.metadata[key].is_null()) metadata.Add(key, table.metadata[key]);
  }
  metadata.Add("governance",
               MembersExcept(table.metadata["governance"], {"approvedBy", "approvalDate"}));
  const Json source = Json::Object({{"type", "table"},
                                    {"name", table.subject.name},
                                    {"context", table.subject.context},
                                    {"version", table.number}});
  metadata.Add("lineage", Json::Object({{"upstreamSources", Json::Array({source})}}));
  return metadata;
}

Result<Candidate> AvroOf(const store::Store& store, const store::Version& table) {
  WEIR_ASSIGN_OR_RETURN(Document document, ReadStored(store, table));
  WEIR_ASSIGN_OR_RETURN(const DerivedForms forms,
                        DeriveForms(std::move(document.schema), table.subject));
  Candidate candidate{.metadata = PublishedMetadata(table)};
  WEIR_ASSIGN_OR_RETURN(candidate.document,
                        ReadSchema(forms.texts.at("avro"), {.format = SchemaFormat::kAvro}));
  return candidate;
}

Status StageTopic(store::Writer& writer, const store::Version& table, TargetStatus& status) {
  WEIR_ASSIGN_OR_RETURN(store::Subject subject, SubjectOfTopic(writer, status.name));
  WEIR_ASSIGN_OR_RETURN(Candidate candidate, AvroOf(writer.store(), table));
  WEIR_ASSIGN_OR_RETURN(const Registration done,
                        StageVersion(writer, std::move(subject), std::move(candidate)));
  for (const Violation& violation : done.violations) {
    status.Mark(State::kConflict,
                Format("{}: {}, which {} forbids after {}@{}", violation.path, violation.detail,
                       done.subject.mode, done.subject.DisplayName(), violation.version));
  }
  if (!done.version) return {};
  if (done.action == Registration::Action::kAdded) {
    status.changes = {Format("add {} with id {}", done.version->Label(), done.version->id)};
    return {};
  }
  status.state = State::kInSync;
  if (done.version->number != done.subject.Latest()) {
    status.notes.push_back(Format("it is {}, which is not the latest", done.version->Label()));
  }
  return {};
}

}  // namespace

Result<std::string> StageTopics(store::Writer& writer, std::span<Assignment> assignments) {
  std::vector<std::string> lines;
  for (Assignment& each : assignments) {
    TargetStatus& status = each.status;
    if (status.kind != Kind::kKafkaTopic || !each.is_open()) continue;
    const Status staged = StageTopic(writer, each.version, status);
    if (!staged && staged.error().kind == ErrorKind::kIo) return std::unexpected(staged.error());
    each.Settle(staged);
    if (!each.is_open()) continue;
    lines.push_back(Format("{}: {}", each.version.Label(), status.changes.front()));
  }
  if (lines.empty()) return "";
  return Format("Publish {} as Avro\n\n{}",
                lines.size() == 1 ? "a table" : Format("{} tables", lines.size()),
                Join(lines, "\n"));
}

}  // namespace weir::hub::targets
