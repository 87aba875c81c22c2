#include "hub/confluent/registration.h"

#include <algorithm>

#include "base/text.h"
#include "hub/confluent/deletion.h"
#include "hub/confluent/settings.h"
#include "store/layout.h"

namespace weir::hub::confluent {
namespace {

using Reasons = std::vector<std::string>;

constexpr size_t kMostReasonsInMessage = 20;

Reasons Explain(const std::vector<Violation>& violations, const std::string& mode) {
  Reasons reasons;
  for (const Violation& violation : violations) {
    reasons.push_back(
        Format("{} against version {} ({}): {}{}{}{}", mode, violation.version, violation.rule,
               violation.path, violation.path.empty() ? "" : ": ", violation.detail,
               violation.on_wire ? "" : "; the bytes can be read, but their meaning changes"));
  }
  return reasons;
}

Reply<Reasons> Test(const store::Store& store, const store::Subject& subject,
                    const Candidate& candidate, std::optional<int> only = {}) {
  WEIR_ASSIGN_OR_RETURN(const auto latest, store.Read(subject, subject.Latest()));
  if (const Status same = RequireSameFormat(latest, candidate); !same) {
    return Reasons{same.error().message};
  }
  WEIR_ASSIGN_OR_RETURN(const auto violations, FindViolations(store, subject, candidate, only));
  return Explain(violations, subject.mode);
}

std::unexpected<Refusal> Incompatible(const Offer& offer, Reasons reasons) {
  if (const size_t count = reasons.size(); count > kMostReasonsInMessage) {
    reasons.resize(kMostReasonsInMessage);
    reasons.push_back(Format("and {} more", count - kMostReasonsInMessage));
  }
  return Refuse(
      Code::kIncompatible,
      "Schema being registered is incompatible with an earlier schema for subject \"{}\", "
      "details: [{}]",
      ScopeName(offer.subject), Join(reasons, "; "));
}

// The version that is already all that the offer asks for.
Reply<std::optional<store::Version>> FindRegistered(const store::Store& store, const Offer& offer,
                                                    const Candidate& candidate) {
  WEIR_ASSIGN_OR_RETURN(const auto subject, SubjectIfAny(store, offer.subject));
  if (!subject) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(auto found, FindOffered(store, *subject, candidate, Deleted::kHidden));
  if (!found || offer.id.value_or(found->id) != found->id ||
      offer.version.value_or(found->number) != found->number) {
    return std::nullopt;
  }
  if (offer.id || offer.metadata.is_null() ||
      offer.metadata == found->metadata[kRegistryMetadata]) {
    return found;
  }
  return Refuse(
      Code::kNotPermitted,
      "{} is this schema with other metadata, and in Weir metadata alone makes no version",
      found->Label());
}

Reply<store::Subject> SubjectFor(store::Writer& writer, const store::Scope& name) {
  WEIR_ASSIGN_OR_RETURN(auto stored, SubjectIfAny(writer.store(), name));
  if (stored) return *std::move(stored);
  WEIR_ASSIGN_OR_RETURN(store::Subject subject,
                        writer.NewSubject(std::string(store::kKafka), *name.context, name.subject));
  // As in any registry, it follows its context's level until it is given its own.
  writer.SetSetting(subject, store::kModeKey, {});
  return subject;
}

Reply<void> RequireNumbersFit(const Offer& offer, const store::Subject& subject, bool imports) {
  if (offer.id.has_value() != imports) {
    return Refuse(
        Code::kNotPermitted, "Subject {} is {}", ScopeName(offer.subject),
        imports ? "in import mode, which needs an id" : "not in import mode, which an id needs");
  }
  const int64_t next = subject.versions.empty() ? 1 : int64_t{subject.versions.back()} + 1;
  if (imports || !offer.version || *offer.version == next) return {};
  return Refuse(Code::kInvalidSchema, "The next version is {}, not {}", next, *offer.version);
}

Reply<std::string> Stage(store::Writer& writer, const Offer& offer, store::Version& registered) {
  const store::Store& store = writer.store();
  WEIR_ASSIGN_OR_RETURN(const std::string mode, RequireWritable(store, offer.subject));
  const bool imports = mode == kImportMode;
  WEIR_ASSIGN_OR_RETURN(Candidate candidate,
                        ReadOffer(store, offer, imports ? Deleted::kShown : Deleted::kHidden));
  WEIR_ASSIGN_OR_RETURN(auto known, FindRegistered(store, offer, candidate));
  if (known) {
    registered = *std::move(known);
    return "";
  }
  WEIR_ASSIGN_OR_RETURN(store::Subject subject, SubjectFor(writer, offer.subject));
  WEIR_RETURN_IF_ERROR(RequireNumbersFit(offer, subject, imports));
  Json metadata = offer.metadata;
  if (!subject.versions.empty()) {
    WEIR_ASSIGN_OR_RETURN(const auto latest, store.Read(subject, subject.Latest()));
    if (const Status same = RequireSameFormat(latest, candidate); !same) {
      return Incompatible(offer, {same.error().message});
    }
    if (metadata.is_null() && !imports) metadata = latest.metadata[kRegistryMetadata];
  }
  if (!metadata.is_null()) candidate.metadata.Set(kRegistryMetadata, std::move(metadata));
  if (imports) {
    candidate.kind = Candidate::Kind::kImport;
    candidate.id = offer.id;
    candidate.number = offer.version;
  }

  const Candidate::Kind kind = candidate.kind;
  Result<Registration> staged = StageVersion(writer, std::move(subject), std::move(candidate));
  if (!staged && staged.error().kind == ErrorKind::kConflict) {
    return Refuse(Code::kNotPermitted, "{}", staged.error().message);
  }
  if (!staged) return std::unexpected(staged.error());
  if (!staged->version)
    return Incompatible(offer, Explain(staged->violations, staged->subject.mode));
  registered = *staged->version;
  if (staged->action == Registration::Action::kAdded) return CommitMessage(*staged, kind);
  Restore(writer, registered.subject, registered.number);
  return Format("Restore {} v{}", ScopeName(offer.subject), registered.number);
}

}  // namespace

Reply<store::Version> Register(const Editor& editor, const Offer& offer) {
  WEIR_ASSIGN_OR_RETURN(const store::Store current, editor.registry.Current());
  const Reply<Candidate> candidate = ReadOffer(current, offer, Deleted::kShown);
  // What it refers to may just have been registered with another server.
  if (!candidate && offer.references.empty()) return std::unexpected(candidate.error());
  if (candidate) {
    WEIR_ASSIGN_OR_RETURN(auto known, FindRegistered(current, offer, *candidate));
    if (known) return *std::move(known);
  }
  // An import is history: it need not fit, and may fill a gap. It has an id, and nothing else does.
  const Waiver history{{"incompatible", "version_clash"}, "The subject is in IMPORT mode."};
  store::Version registered;
  WEIR_RETURN_IF_ERROR(Edit(
      editor, [&](store::Writer& writer) { return Stage(writer, offer, registered); },
      offer.id ? history : Waiver()));
  return registered;
}

Reply<store::Version> LookUp(const store::Store& store, const Offer& offer, Deleted deleted) {
  WEIR_ASSIGN_OR_RETURN(const store::Subject subject, FindSubject(store, offer.subject, deleted));
  WEIR_ASSIGN_OR_RETURN(const Candidate candidate, ReadOffer(store, offer, Deleted::kShown));
  WEIR_ASSIGN_OR_RETURN(auto found, FindOffered(store, subject, candidate, deleted));
  if (!found) return Refuse(Code::kNoSchema, "Schema not found");
  return *std::move(found);
}

Reply<Reasons> TestAgainstHistory(const store::Store& store, const Offer& offer) {
  WEIR_ASSIGN_OR_RETURN(const Candidate candidate, ReadOffer(store, offer, Deleted::kHidden));
  WEIR_ASSIGN_OR_RETURN(const auto subject, SubjectIfAny(store, offer.subject));
  if (!subject) return Reasons();
  WEIR_ASSIGN_OR_RETURN(const auto known,
                        FindOffered(store, *subject, candidate, Deleted::kHidden));
  return known ? Reasons() : Test(store, *subject, candidate);
}

Reply<Reasons> TestAgainstVersion(const store::Store& store, const Offer& offer,
                                  std::optional<int> number) {
  WEIR_ASSIGN_OR_RETURN(const Candidate candidate, ReadOffer(store, offer, Deleted::kHidden));
  const Reply<store::Version> version = FindVersion(store, offer.subject, number, Deleted::kHidden);
  if (version) return Test(store, version->subject, candidate, version->number);
  if (version.error().code == Code::kStoreFailed) return std::unexpected(version.error());
  if (!number) return Reasons();
  return Refuse(Code::kNoVersion, "Version {} not found.", *number);
}

}  // namespace weir::hub::confluent
