#include "hub/service/posted_schema.h"

#include <algorithm>

#include "hub/add_schema.h"
#include "hub/gate/gate.h"
#include "hub/stored_imports.h"
#include "policy/rules.h"
#include "schema/parts.h"

namespace weir::hub {
namespace {

using Action = Registration::Action;
using Outcome = Submission::Outcome;

// With context and version, by name.
Result<std::vector<store::Dependency>> Pin(const store::Store& store,
                                           std::vector<store::Dependency> references) {
  for (auto& [name, target] : references) {
    const Result<store::Version> found = store.Resolve(target);
    if (!found && found.error().kind == ErrorKind::kIo) return std::unexpected(found.error());
    if (!found) return Invalid("the reference {}: {}", name, found.error().message);
    target = {found->subject.context, found->subject.name, found->number};
  }
  std::ranges::sort(references, {}, &store::Dependency::name);
  const auto twice = std::ranges::adjacent_find(references, {}, &store::Dependency::name);
  if (twice != references.end()) return Invalid("the reference {} is given twice", twice->name);
  return references;
}

Result<Candidate> ReadCandidate(const store::Store& store, const PostedSchema& posted,
                                const std::string& label) {
  Candidate candidate;
  WEIR_ASSIGN_OR_RETURN(candidate.dependencies, Pin(store, posted.references));
  StoredImports imports(store);
  imports.Admit({.dependencies = candidate.dependencies});
  Result<Document> document =
      In(label, ReadSchema(posted.text, {posted.format, label, posted.dialect, &imports}));
  // What a schema names in vain is a fault of the schema, not a route that is missing.
  if (!document && document.error().kind == ErrorKind::kNotFound) {
    return Invalid("{}; only what 'references' names in the store is found",
                   document.error().message);
  }
  WEIR_ASSIGN_OR_RETURN(candidate.document, std::move(document));
  return candidate;
}

Result<SchemaSource> LoadWhole(const store::Store& store, const PostedSchema& posted,
                               const std::string& label) {
  if (posted.stored) {
    WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Resolve(*posted.stored));
    return LoadStored(store, version);
  }
  WEIR_ASSIGN_OR_RETURN(Candidate candidate, ReadCandidate(store, posted, label));
  return SchemaSource{
      .document = std::move(candidate.document), .label = label, .platform = "request"};
}

Result<Registration> Stage(store::Writer& writer, const PostedVersion& posted) {
  WEIR_ASSIGN_OR_RETURN(Candidate candidate,
                        ReadCandidate(writer.store(), posted.schema, "schema"));
  candidate.mode = posted.mode;
  candidate.id = posted.reserved_id;
  candidate.metadata = posted.metadata;
  WEIR_ASSIGN_OR_RETURN(const std::string platform, PlatformOf(candidate.document));
  WEIR_ASSIGN_OR_RETURN(store::Subject subject, ChooseSubject(writer, posted.subject, platform));
  return StageVersion(writer, std::move(subject), std::move(candidate));
}

// subject.json holds the current values, which later versions inherit. Returns whether any is new.
bool Relabel(store::Writer& writer, store::Subject& subject, const Json& metadata) {
  const Json before = subject.settings;
  if (const Json* tags = metadata.Find("tags")) writer.SetSetting(subject, "tags", *tags);
  if (const Json* given = metadata.Find("governance")) {
    Json governance = Json::Object(before["governance"].members());
    for (const auto& [key, value] : given->members()) governance.Set(key, value);
    writer.SetSetting(subject, "governance", std::move(governance));
  }
  return subject.settings != before;
}

// What the subject's mode forbids never reaches the gate, but callers get it in the same form.
policy::Ruling RulingOn(const Registration& refused) {
  policy::Ruling ruling;
  for (const Violation& violation : refused.violations) {
    ruling.objections.push_back(
        {.rule = "incompatible",
         .file = refused.subject.folder,
         .subject = refused.subject.DisplayName(),
         .field = violation.path,
         .message = Format("It breaks {} against v{} ({}): {}.", refused.subject.mode,
                           violation.version, violation.rule, violation.detail)});
  }
  std::ranges::copy_if(policy::AllRules(), std::back_inserter(ruling.rules),
                       [](const policy::RuleSummary& rule) { return rule.id == "incompatible"; });
  return ruling;
}

}  // namespace

Result<SchemaSource> LoadPosted(const store::Store& store, const PostedSchema& posted,
                                const std::string& label) {
  WEIR_ASSIGN_OR_RETURN(SchemaSource source, LoadWhole(store, posted, label));
  if (posted.name.empty()) return source;
  WEIR_RETURN_IF_ERROR(In(source.label, SelectPart(posted.name, source.document.schema)));
  return source;
}

Result<store::Version> FindPosted(const store::Store& store, const PostedSchema& posted) {
  WEIR_ASSIGN_OR_RETURN(const Candidate candidate, ReadCandidate(store, posted, "schema"));
  WEIR_ASSIGN_OR_RETURN(const auto holder, store.FirstHolder(ContentOf(candidate)));
  if (holder) return store.Resolve(*holder);
  return Fail(ErrorKind::kNotFound, "no id stands for this schema yet; give a 'subject' to add it");
}

Result<Addition> AddPosted(const Submitter& by, const PostedVersion& posted) {
  Addition addition;
  Registration& staged = addition.registration;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(staged, Stage(writer, posted));
    if (staged.action == Action::kRefused) return "";
    const bool relabelled = Relabel(writer, staged.subject, posted.metadata);
    if (staged.action == Action::kAdded || staged.mode_changed) {
      return CommitMessage(staged, Candidate::Kind::kProposal);
    }
    return relabelled ? Format("Relabel {}", staged.subject.DisplayName()) : "";
  };
  const std::string topic = store::ToString(posted.subject);
  WEIR_ASSIGN_OR_RETURN(addition.submission, Submit(by, topic, operation));
  if (staged.action == Action::kRefused) {
    addition.submission = {.outcome = Outcome::kRefused, .ruling = RulingOn(staged)};
    by.alerter.Refused(topic, by.author.name, addition.submission.ruling.objections);
  }
  if (addition.submission.outcome == Outcome::kRefused) staged.version.reset();
  return addition;
}

Result<Addition> TryPosted(const Submitter& by, const PostedVersion& posted) {
  WEIR_ASSIGN_OR_RETURN(const store::Store now, by.registry.Current());
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Sketch({now, now, now, now}));
  writer.SetAuthor(by.author);
  Addition addition;
  auto& [submission, staged] = addition;
  WEIR_ASSIGN_OR_RETURN(staged, Stage(writer, posted));
  if (staged.action == Action::kRefused) {
    submission = {.outcome = Outcome::kRefused, .ruling = RulingOn(staged)};
    return addition;
  }
  const bool relabelled = Relabel(writer, staged.subject, posted.metadata);
  if (staged.action != Action::kAdded && !staged.mode_changed && !relabelled) return addition;
  WEIR_ASSIGN_OR_RETURN(const store::Change change, writer.AsChange());
  WEIR_ASSIGN_OR_RETURN(submission.ruling, JudgeChange(change));
  const bool is_direct = submission.ruling.passed() && !by.registry.options().is_protected;
  if (is_direct) {
    submission.outcome = Outcome::kCommitted;
  } else if (submission.ruling.passed() || AwaitsApproval(submission.ruling)) {
    submission.outcome = Outcome::kProposed;
  } else {
    submission.outcome = Outcome::kRefused;
    staged.version.reset();
  }
  return addition;
}

}  // namespace weir::hub
