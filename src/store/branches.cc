#include "store/branches.h"

#include "store/git.h"

namespace weir::store {
namespace {

using Tips = std::map<std::string, git_oid>;

// A name that `tips` has already stays as it is.
Status AddTips(const git::Repository& repository, const std::string& prefix, Tips& tips) {
  using Iterator = git::Handle<git_reference_iterator, git_reference_iterator_free>;
  WEIR_ASSIGN_OR_RETURN(const Iterator iterator,
                        git::Make<Iterator>(git_reference_iterator_glob_new, repository.get(),
                                            (prefix + "*").c_str()));
  git_reference* next = nullptr;
  int code = 0;
  while ((code = git_reference_next(&next, iterator.get())) == 0) {
    const git::Ref reference(next);
    const git_oid* tip = git_reference_target(next);
    if (tip != nullptr) tips.emplace(git_reference_name(next) + prefix.size(), *tip);
  }
  return git::Check(code == GIT_ITEROVER ? 0 : code);
}

}  // namespace

Result<std::map<std::string, std::string>> UnmergedBranches(const Store& base) {
  WEIR_ASSIGN_OR_RETURN(const auto repository, git::Repository::Discover(base.root()));
  git_oid released;
  WEIR_RETURN_IF_ERROR(git::Check(git_oid_fromstr(&released, base.commit().c_str())));
  Tips tips;
  WEIR_RETURN_IF_ERROR(AddTips(*repository, "refs/heads/", tips));
  WEIR_RETURN_IF_ERROR(AddTips(*repository, "refs/remotes/origin/", tips));
  std::map<std::string, std::string> branches;
  for (const auto& [name, tip] : tips) {
    if (git_oid_equal(&tip, &released) != 0) continue;
    if (git_graph_descendant_of(repository->get(), &released, &tip) == 1) continue;
    branches.emplace(name, git_oid_tostr_s(&tip));
  }
  return branches;
}

}  // namespace weir::store
