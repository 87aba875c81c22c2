#include "store/change.h"

#include "store/locate.h"
#include "store/revisions.h"
#include "store/snapshot.h"
#include "store/staging.h"
#include "store/tree_diff.h"

namespace weir::store {
namespace {

using Extent = ChangeRequest::Extent;
using git::Check;
using git::Make;
using RepositoryPtr = std::shared_ptr<git::Repository>;

// Absent if Git would report a conflict.
Result<std::optional<std::string>> MergeText(std::string_view fork, std::string_view ours,
                                             std::string_view theirs) {
  const auto input = [](std::string_view text) {
    return git_merge_file_input{
        .version = GIT_MERGE_FILE_INPUT_VERSION, .ptr = text.data(), .size = text.size()};
  };
  const git_merge_file_input sides[] = {input(fork), input(ours), input(theirs)};
  git_merge_file_result result{};
  WEIR_RETURN_IF_ERROR(Check(git_merge_file(&result, &sides[0], &sides[1], &sides[2], nullptr)));
  std::optional<std::string> merged;
  if (result.automergeable != 0) merged.emplace(result.ptr, result.len);
  git_merge_file_result_free(&result);
  return merged;
}

bool SameObject(const std::optional<git_oid>& a, const std::optional<git_oid>& b) {
  return a && b ? git_oid_equal(&*a, &*b) != 0 : a.has_value() == b.has_value();
}

// Makes one of the change's edits in `proposed`. Absent if that has it already.
Result<std::optional<FileChange>> Apply(const TreeEdit& edit, Snapshot& proposed) {
  using enum FileChange::Kind;
  const git::Repository& repository = proposed.repository();
  FileChange file{.path = edit.path,
                  .kind = !edit.before ? kAdded : (edit.after ? kEdited : kRemoved),
                  .irregular = edit.irregular};
  if (edit.irregular) return file;
  WEIR_ASSIGN_OR_RETURN(const std::optional<git_oid> released, proposed.BlobId(edit.path));
  if (SameObject(released, edit.after)) return std::nullopt;

  std::optional<std::string> content;
  if (edit.after) {
    WEIR_ASSIGN_OR_RETURN(content, repository.ReadBlob(*edit.after));
  }
  if (!SameObject(released, edit.before)) {
    file.clashes = true;
    if (file.kind != kEdited || !released) return file;
    WEIR_ASSIGN_OR_RETURN(const std::string forked, repository.ReadBlob(*edit.before));
    WEIR_ASSIGN_OR_RETURN(const std::string theirs, repository.ReadBlob(*released));
    WEIR_ASSIGN_OR_RETURN(content, MergeText(forked, theirs, *content));
    file.clashes = !content;
    if (!content) return file;
    if (content == theirs) return std::nullopt;
  }
  proposed.Put(edit.path, std::move(content));
  return file;
}

Result<std::unique_ptr<Snapshot>> HeadOf(const RepositoryPtr& repository, const Sides& sides,
                                         Extent extent) {
  WEIR_ASSIGN_OR_RETURN(auto head, Snapshot::Of(repository, sides.head));
  if (extent == Extent::kCommitted || sides.is_stopped) return head;
  WEIR_ASSIGN_OR_RETURN(git::Tree tree, UncommittedTree(*repository, extent == Extent::kSaved));
  head->ReplaceTree(std::move(tree));
  return head;
}

Result<bool> HasUncommitted(const Snapshot& head) {
  WEIR_ASSIGN_OR_RETURN(const git::Tree committed, head.repository().TreeOf(head.commit()));
  WEIR_ASSIGN_OR_RETURN(const auto edits,
                        DiffTrees(head.repository(), committed.get(), head.tree()));
  return !edits.empty();
}

// Whether the commit's file differs from that of each parent.
Result<bool> Writes(const RepositoryPtr& repository, const Snapshot& commit,
                    const std::string& path) {
  WEIR_ASSIGN_OR_RETURN(const auto own, commit.BlobId(path));
  for (unsigned i = 0; i < git_commit_parentcount(commit.commit()); ++i) {
    WEIR_ASSIGN_OR_RETURN(const auto parent,
                          Snapshot::Of(repository, *git_commit_parent_id(commit.commit(), i)));
    WEIR_ASSIGN_OR_RETURN(const auto inherited, parent->BlobId(path));
    if (SameObject(own, inherited)) return false;
  }
  return true;
}

}  // namespace

Result<Change> Change::Open(const ChangeRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const RepositoryPtr repository, EnclosingRepository(request.folder));
  const Extent extent = repository->is_bare() ? Extent::kCommitted : request.extent;
  WEIR_ASSIGN_OR_RETURN(const Sides sides, FindSides(*repository, request.base, request.head,
                                                     extent != Extent::kCommitted));
  WEIR_ASSIGN_OR_RETURN(std::shared_ptr base, Snapshot::Of(repository, sides.base));
  WEIR_ASSIGN_OR_RETURN(std::shared_ptr fork, Snapshot::Of(repository, sides.fork));
  WEIR_ASSIGN_OR_RETURN(std::shared_ptr head, HeadOf(repository, sides, extent));
  WEIR_ASSIGN_OR_RETURN(std::shared_ptr proposed, Snapshot::Of(repository, sides.base));
  Change change{.base = Store(base),
                .fork = Store(fork),
                .head = Store(head),
                .proposed = Store(proposed),
                .base_commit = git::IdText(sides.base),
                .head_commit = git::IdText(sides.head),
                .is_stopped = sides.is_stopped};
  const std::string config(kConfigFile);
  if (!base->Read(config) && !head->Read(config)) return NoStoreIn(repository->root());

  WEIR_ASSIGN_OR_RETURN(const auto edits, DiffTrees(*repository, fork->tree(), head->tree()));
  for (const TreeEdit& edit : edits) {
    WEIR_ASSIGN_OR_RETURN(auto file, In(edit.path, Apply(edit, *proposed)));
    if (file) change.files.push_back(*std::move(file));
  }
  WEIR_ASSIGN_OR_RETURN(const bool uncommitted, HasUncommitted(*head));
  if (uncommitted) {
    WEIR_ASSIGN_OR_RETURN(const auto identity, repository->Whoami());
    change.saver = identity.author->email;
  }
  return change;
}

Status Change::Stage(const Edits& edits) const {
  // Opened anew, since the change's own keeps new objects in memory.
  WEIR_ASSIGN_OR_RETURN(const RepositoryPtr repository, EnclosingRepository(head.root()));
  return StageEdits(*repository, head.files(), edits);
}

Result<std::set<std::string>> Change::AuthorsOf(const std::string& path) const {
  const Snapshot& own = head.files();
  const RepositoryPtr& repository = own.shared_repository();
  std::set<std::string> authors;
  std::optional<git_oid> last;
  if (own.commit() != nullptr) last = *git_commit_id(own.commit());
  WEIR_ASSIGN_OR_RETURN(const auto committed, Snapshot::Of(repository, last));
  if (!saver.empty() && committed->Read(path).value_or("") != own.Read(path).value_or("")) {
    authors.insert(saver);
  }
  if (!last) return authors;

  WEIR_ASSIGN_OR_RETURN(const auto walk, Make<git::Walk>(git_revwalk_new, repository->get()));
  WEIR_RETURN_IF_ERROR(Check(git_revwalk_push(walk.get(), &*last)));
  if (const git_commit* released = base.files().commit()) {
    WEIR_RETURN_IF_ERROR(Check(git_revwalk_hide(walk.get(), git_commit_id(released))));
  }
  git_oid id;
  int code = 0;
  while ((code = git_revwalk_next(&id, walk.get())) == 0) {
    WEIR_ASSIGN_OR_RETURN(const auto commit, Snapshot::Of(repository, id));
    WEIR_ASSIGN_OR_RETURN(const bool writes, Writes(repository, *commit, path));
    if (writes) authors.insert(git_commit_author(commit->commit())->email);
  }
  if (code != GIT_ITEROVER) WEIR_RETURN_IF_ERROR(Check(code));
  return authors;
}

Result<std::string> UnifiedDiff(std::string_view before, std::string_view after) {
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.flags = GIT_DIFF_FORCE_TEXT;
  WEIR_ASSIGN_OR_RETURN(const auto patch,
                        Make<git::Patch>(git_patch_from_buffers, before.data(), before.size(), "a",
                                         after.data(), after.size(), "a", &options));
  git_buf buffer = GIT_BUF_INIT;
  WEIR_RETURN_IF_ERROR(Check(git_patch_to_buf(&buffer, patch.get())));
  const std::string_view text(buffer.ptr, buffer.size);
  const size_t start = text.find("\n@@");
  std::string hunks(start == std::string_view::npos ? "" : text.substr(start + 1));
  git_buf_dispose(&buffer);
  return hunks;
}

}  // namespace weir::store
