#include "hub/gate/mend.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/limits.h"
#include "hub/gate/docket.h"
#include "hub/gate/ids.h"
#include "hub/gate/loose_version.h"
#include "hub/gate/metadata.h"
#include "hub/register_version.h"
#include "store/layout.h"

namespace weir::hub::gate {
namespace {

using store::Subject;

class Mender {
 public:
  Mender(const store::Change& change, store::Writer sketch)
      : change_(change), sketch_(std::move(sketch)) {}

  Result<Mend> Run() && {
    WEIR_RETURN_IF_ERROR(Gather());
    // Those that have an id go first, so that they keep it if they can.
    std::vector<size_t> order(own_.size());
    for (size_t i = 0; i < order.size(); ++i) order[i] = i;
    std::ranges::stable_sort(order, {},
                             [&](size_t i) { return own_[i].id == 0 ? INT32_MAX : own_[i].id; });
    for (const size_t index : order) WEIR_RETURN_IF_ERROR(Settle(index, 0));
    WEIR_RETURN_IF_ERROR(Vacate());
    return std::move(mend_);
  }

 private:
  Status Gather() {
    const Docket docket = Docket::Of(change_.files);
    for (const auto& [folder, files] : docket.subjects) {
      for (const auto& [number, changes] : files.versions) {
        WEIR_ASSIGN_OR_RETURN(const bool was_released, HasVersion(change_.fork, folder, number));
        if (was_released) continue;
        Result<LooseVersion> version = LooseVersion::Read(change_.head, folder, number);
        if (!version && version.error().kind == ErrorKind::kIo) WEIR_RETURN_IF_ERROR(version);
        if (!version) return Invalid("nothing was mended: {}", version.error().message);
        index_[{version->subject.context, version->subject.name, number}] = own_.size();
        own_.push_back(*std::move(version));
      }
    }
    for (const store::FileChange& file : docket.ids) {
      const bool is_own = file.kind == store::FileChange::Kind::kAdded;
      if (is_own && change_.head.IdAt(file.path)) own_ids_.insert(file.path);
    }
    return {};
  }

  // After the subject's previous version, and after what it refers to.
  Status Settle(size_t index, size_t depth) {
    if (depth > kMaxNesting)
      return Invalid("{}: its references nest too deeply", own_[index].Label());
    size_t first = index;
    while (first > 0 && !begun_.contains(first - 1) &&
           own_[first - 1].subject.folder == own_[index].subject.folder) {
      --first;
    }
    for (; first <= index; ++first) {
      if (!begun_.insert(first).second) continue;
      LooseVersion& version = own_[first];
      bool repointed = false;
      for (auto& [name, target] : version.dependencies) {
        const auto found = index_.find({*target.context, target.subject, *target.version});
        if (found == index_.end()) continue;
        WEIR_RETURN_IF_ERROR(Settle(found->second, depth + 1));
        repointed = repointed || target.version != own_[found->second].number;
        target.version = own_[found->second].number;
      }
      WEIR_RETURN_IF_ERROR(In("nothing was mended", Place(version, repointed)));
    }
    return {};
  }

  Status Place(LooseVersion& version, bool repointed) {
    const std::string& folder = version.subject.folder;
    Subject subject = sketch_.store().SubjectAt(folder).value_or(version.subject);
    const size_t listed = version.dependencies.size();
    WEIR_ASSIGN_OR_RETURN(Document document, version.Parse(sketch_.store()));
    const bool fits = !repointed && listed == version.dependencies.size() &&
                      (subject.versions.empty() || version.number > subject.versions.back()) &&
                      JudgeIdentity(version.metadata, subject, version.number).empty();
    const std::string settings = Format("{}/{}", folder, store::kSubjectFile);
    if (subject.versions.empty()) sketch_.Put(settings, ToPrettyJson(subject.settings));
    if (!change_.head.File(settings) && !change_.base.File(settings)) {
      mend_.edits[settings] = ToPrettyJson(subject.settings);
      mend_.notes.push_back(Format("Wrote {}.", settings));
    }
    if (fits && KeepId(version, HashOf(document, version.dependencies))) {
      for (const auto& [name, bytes] : version.files) sketch_.Put(version.PathOf(name), bytes);
      return {};
    }
    if (version.subject.platform == store::kKafka &&
        !version.metadata["sourceInfo"]["importedAt"].is_null()) {
      return Fail(ErrorKind::kConflict, "{} has its id and number from a registry; import it again",
                  version.Label());
    }
    return AddAgain(version, std::move(subject), std::move(document));
  }

  bool KeepId(const LooseVersion& version, const std::string& hash) {
    const std::string& context = version.subject.context;
    const Result<store::IdRecord> own = change_.head.FindId(version.id, context);
    const Result<store::IdRecord> taken =
        own ? sketch_.store().IdAt(own->path) : sketch_.store().FindId(version.id, context);
    if (taken) return taken->hash == hash;
    if (!own || own->hash != hash || IsReservedMeanwhile(change_, *own) ||
        own->holder != store::Reference{context, version.subject.name, version.number}) {
      return false;
    }
    sketch_.Put(own->path, *change_.head.File(own->path));
    own_ids_.erase(own->path);
    return true;
  }

  Status AddAgain(LooseVersion& version, Subject subject, Document document) {
    const std::string before = version.Label();
    Candidate candidate{.kind = Candidate::Kind::kObservation,
                        .document = std::move(document),
                        .dependencies = version.dependencies};
    WEIR_ASSIGN_OR_RETURN(const Registration added,
                          StageVersion(sketch_, std::move(subject), std::move(candidate)));
    const store::Version& now = *added.version;
    for (const auto& [name, bytes] : version.files) vacated_.insert(version.PathOf(name));
    const bool moved = now.number != version.number;
    version.number = now.number;
    if (added.action != Registration::Action::kAdded) {
      mend_.notes.push_back(
          Format("Dropped {}, which {} (id {}) already is.", before, now.Label(), now.id));
      return {};
    }
    WEIR_ASSIGN_OR_RETURN(const auto written, FilesUnder(sketch_.store(), version.PathOf("")));
    for (const std::string& path : written) mend_.edits[path] = *sketch_.store().File(path);
    const std::string metadata_file = version.PathOf(store::kMetadataFile);
    WEIR_ASSIGN_OR_RETURN(const Json fresh, sketch_.store().JsonFile(metadata_file));
    // An approval names the version's number, and a table's schema.avsc is derived.
    for (const auto& [name, bytes] : version.files) {
      const bool derived = name == "schema.avsc" && version.format != "avro";
      if (derived || (moved && name.starts_with(kApprovalFolder))) continue;
      mend_.edits[version.PathOf(name)] = bytes;
    }
    mend_.edits[metadata_file] = ToPrettyJson(version.MetadataOver(fresh));
    for (const std::string& path : written) sketch_.Put(path, mend_.edits[path]);

    WEIR_ASSIGN_OR_RETURN(const store::IdRecord id, sketch_.store().FindId(now.id));
    if (!change_.base.File(id.path)) mend_.edits[id.path] = *sketch_.store().File(id.path);
    mend_.notes.push_back(version.id == 0 ? Format("Completed {} (id {}).", now.Label(), now.id)
                          : !moved && version.id == now.id
                              ? Format("Brought {} (id {}) up to date.", now.Label(), now.id)
                              : Format("Renumbered {} (id {}) to {} (id {}).", before, version.id,
                                       now.Label(), now.id));
    return {};
  }

  // The branch lets go of the paths that it no longer needs. In a merge they are the base's.
  Status Vacate() {
    for (const std::string& path : own_ids_) {
      if (mend_.notes.empty()) mend_.notes.push_back("Removed the ids that no version has.");
      vacated_.insert(path);
    }
    for (const std::string& path : vacated_) {
      Result<std::string> released = change_.base.File(path);
      if (!released && released.error().kind != ErrorKind::kNotFound)
        WEIR_RETURN_IF_ERROR(released);
      mend_.edits.emplace(path,
                          change_.is_stopped && released ? std::optional(*released) : std::nullopt);
    }
    return {};
  }

  const store::Change& change_;
  store::Writer sketch_;
  std::vector<LooseVersion> own_;                                      // by folder, then number
  std::map<std::tuple<std::string, std::string, int>, size_t> index_;  // as the branch had them
  std::set<size_t> begun_;
  std::set<std::string> own_ids_;  // the files that no version has kept so far
  std::set<std::string> vacated_;
  Mend mend_;
};

}  // namespace

Result<Mend> MendChange(const store::Change& change) {
  WEIR_ASSIGN_OR_RETURN(store::Writer sketch, store::Writer::Sketch(change));
  return Mender(change, std::move(sketch)).Run();
}

}  // namespace weir::hub::gate
