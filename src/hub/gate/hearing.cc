#include "hub/gate/hearing.h"

#include <algorithm>

#include "base/text.h"
#include "store/sha256.h"

namespace weir::hub::gate {

using policy::GateRule;
using policy::Objection;

Place Place::Of(const store::Subject& subject, int version, std::string file) {
  return {{subject.platform, subject.context, subject.name},
          subject.DisplayName(),
          version,
          std::move(file)};
}

Result<Governance> ReadGovernance(const store::Store& store) {
  const std::string file(kConfigFile);
  const Result<std::string> bytes = store.File(file);
  if (!bytes && bytes.error().kind == ErrorKind::kNotFound) return Governance();
  WEIR_RETURN_IF_ERROR(bytes);
  WEIR_ASSIGN_OR_RETURN(Config config, In(file, ParseConfig(*bytes)));
  WEIR_RETURN_IF_ERROR(In(file, policy::CheckGovernance(config.governance)));
  return std::move(config.governance);
}

void Hearing::Object(const Place& place, Objection objection) {
  if (objection.file.empty()) objection.file = place.file;
  objection.subject = place.label;
  objection.version = place.version;
  policy::Weigh(*governance, place.governed, options.now, objection);
  if (options.is_draft && objection.rule.starts_with("approval_")) {
    objection.severity = policy::Severity::kWarning;
  }
  ruling.objections.push_back(std::move(objection));
}

void Hearing::Object(const Place& place, std::vector<Objection> objections) {
  for (Objection& objection : objections) Object(place, std::move(objection));
}

void Hearing::Object(const Place& place, GateRule rule, std::string message, int line) {
  Objection objection = policy::Object(rule, std::move(message));
  objection.line = line;
  Object(place, std::move(objection));
}

Status Hearing::Object(const Place& place, GateRule rule, const Error& error) {
  if (error.kind == ErrorKind::kIo) return std::unexpected(error);
  std::string_view cause = error.message;
  if (cause.starts_with(place.file + ": ")) cause.remove_prefix(place.file.size() + 2);
  int line = 0;
  if (constexpr std::string_view kLine = "line "; cause.starts_with(kLine)) {
    const size_t end = cause.find_first_not_of("0123456789", kLine.size());
    line = store::ParsePositive(cause.substr(kLine.size(), end - kLine.size())).value_or(0);
    if (line > 0 && cause.substr(end).starts_with(": ")) cause.remove_prefix(end + 2);
  }
  Object(place, rule, Format("It cannot be read: {}{}", cause, cause.ends_with('?') ? "" : "."),
         line);
  return {};
}

bool Hearing::Clashes(const Place& place, const store::FileChange& file) {
  if (file.clashes) {
    Object(place.At(file.path), GateRule::kMergeConflict,
           "The base has changed this file too; merge the base into the branch.");
  }
  return file.clashes;
}

Status Hearing::Propose(const Place& place, int previous_version, std::string_view before,
                        std::string_view after) {
  WEIR_ASSIGN_OR_RETURN(std::string diff, store::UnifiedDiff(before, after));
  ruling.proposals.push_back(
      {place.label, place.version, previous_version, place.file, std::move(diff)});
  return {};
}

bool Hearing::NeedsApproval(const Place& place) const {
  return std::ranges::any_of(PoliciesFor(place),
                             [](const Policy* policy) { return !policy->stages.empty(); });
}

Status Hearing::Review(const Place& place, const Approvable& item) {
  std::set<std::string> authors(options.authors.begin(), options.authors.end());
  authors.insert(item.creator);
  for (const std::string& file : item.files) {
    WEIR_ASSIGN_OR_RETURN(auto writers, change.AuthorsOf(file));
    authors.merge(writers);
  }
  policy::Review review(
      *governance, PoliciesFor(place),
      {place.governed.context, place.governed.name, place.version, store::Sha256(item.content)},
      std::move(authors));
  WEIR_ASSIGN_OR_RETURN(const auto paths, FilesUnder(change.proposed, item.folder));
  for (const std::string& path : paths) {
    WEIR_ASSIGN_OR_RETURN(const std::string bytes, change.proposed.File(path));
    // A contract's folder still holds the approvals of its earlier changes.
    if (change.base.File(path) != bytes) review.Admit(path, bytes);
  }
  Object(place, review.Objections());
  pending.push_back({governance, std::move(review),
                     place.version == 0 ? place.file : Format("{}@{}", place.label, place.version),
                     item.folder, item.metadata_file});
  return {};
}

}  // namespace weir::hub::gate
