#include "hub/deploy/import_mode.h"

#include "connectors/registry/scan.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

using registry::kImportMode;
using registry::SubjectName;

SubjectName RunNote() { return {"", std::string(registry::kOwnSubjects)}; }

// By digest, since a name may be as long as a name can be, and may be one that must not travel.
SubjectName NoteOn(const SubjectName& subject) {
  constexpr size_t kDigits = 24;
  return {"", Format("{}-{}", registry::kOwnSubjects,
                     store::Sha256(subject.ToText()).substr(0, kDigits))};
}

}  // namespace

Result<ImportMode> ImportMode::Open(registry::Client& client) {
  ImportMode modes(client);
  const Result<Mode> unset = client.Mode({"", Format("{}-unset", registry::kOwnSubjects)});
  // Who may not see modes cannot have set any.
  if (!unset && unset.error().kind == ErrorKind::kUnsupported) return modes;
  WEIR_ASSIGN_OR_RETURN(modes.unset_, unset);
  WEIR_ASSIGN_OR_RETURN(const Mode run, modes.OwnMode(RunNote()));
  modes.has_unfinished_run_ = run.has_value();
  return modes;
}

Result<ImportMode::Mode> ImportMode::OwnMode(const SubjectName& subject) {
  WEIR_ASSIGN_OR_RETURN(const Mode mode, client_->Mode(subject));
  return mode == unset_ ? Mode() : mode;
}

Result<std::vector<SubjectName>> ImportMode::Recover(const std::set<SubjectName>& subjects) {
  std::vector<SubjectName> restored;
  for (const SubjectName& subject : subjects) {
    WEIR_ASSIGN_OR_RETURN(const Mode note, OwnMode(NoteOn(subject)));
    if (!note) continue;
    // Any other mode has been put back already, or was chosen since.
    WEIR_ASSIGN_OR_RETURN(const Mode mode, OwnMode(subject));
    if (mode == kImportMode) {
      WEIR_RETURN_IF_ERROR(client_->SetMode(subject, note == kImportMode ? Mode() : note));
      restored.push_back(subject);
    }
    WEIR_RETURN_IF_ERROR(client_->SetMode(NoteOn(subject), {}));
  }
  WEIR_RETURN_IF_ERROR(client_->SetMode(RunNote(), {}));
  has_unfinished_run_ = false;
  return restored;
}

// A server that honours the mode refuses a schema without an id, and one that takes it would
// renumber ours. Trying that on the note keeps a wrong id out of the real subjects.
Status ImportMode::Begin() {
  const Status noted = client_->SetMode(RunNote(), std::string(kImportMode));
  // After a refusal there is nothing to remove; after silence there may be.
  has_begun_ = noted || noted.error().kind == ErrorKind::kIo;
  WEIR_RETURN_IF_ERROR(In("setting IMPORT mode", noted));
  const auto taken = client_->Register({.key = {RunNote()}, .text = R"("boolean")"});
  if (!taken && taken.error().kind == ErrorKind::kConflict) return {};
  WEIR_RETURN_IF_ERROR(In("trying IMPORT mode", taken));
  const bool is_gone = client_->DeleteForGood(RunNote()).has_value();
  return Fail(ErrorKind::kUnsupported,
              "the registry ignores IMPORT mode and would renumber the schemas, so none was "
              "deployed; to accept its ids, give the region 'ids: registry'{}",
              is_gone ? "" : Format(". The trial subject {} remains", RunNote().name));
}

Status ImportMode::Enter(const SubjectName& subject) {
  if (entered_ && entered_->subject == subject) return {};
  WEIR_RETURN_IF_ERROR(Leave());
  if (!has_begun_) WEIR_RETURN_IF_ERROR(Begin());
  WEIR_ASSIGN_OR_RETURN(const Mode former, OwnMode(subject));
  // Before the requests: one that fails may have taken effect.
  entered_ = Entered{subject, former};
  if (former == kImportMode) return {};
  WEIR_RETURN_IF_ERROR(
      client_->SetMode(NoteOn(subject), former.value_or(std::string(kImportMode))));
  return In("setting IMPORT mode", client_->SetMode(subject, std::string(kImportMode)));
}

Status ImportMode::Leave() {
  if (entered_ && entered_->former != kImportMode) {
    const auto& [subject, former] = *entered_;
    WEIR_RETURN_IF_ERROR(
        In(Format("{} may still be in IMPORT mode, which the next deploy undoes", subject.ToText()),
           client_->SetMode(subject, former)));
    WEIR_RETURN_IF_ERROR(client_->SetMode(NoteOn(subject), {}));
  }
  entered_.reset();
  return {};
}

Status ImportMode::Finish() {
  has_unfinished_run_ |= has_begun_;
  // Worth a second try, whatever the failure: the subject's producers are locked out meanwhile.
  if (!Leave()) WEIR_RETURN_IF_ERROR(Leave());
  if (!has_begun_) return {};
  WEIR_RETURN_IF_ERROR(client_->SetMode(RunNote(), {}));
  has_begun_ = has_unfinished_run_ = false;
  return {};
}

}  // namespace weir::hub
