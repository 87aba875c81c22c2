#include "hub/deploy/contexts.h"

#include <algorithm>

#include "base/glob.h"

namespace weir::hub {

using registry::SubjectName;

SubjectName NameInRegistryTerms(const std::string& context, const std::string& subject) {
  return {context == store::kDefaultContext ? "" : context, subject};
}

store::Reference ReferenceTo(const SubjectName& name) {
  return {name.context.empty() ? std::string(store::kDefaultContext) : name.context, name.name};
}

store::Reference ReferenceTo(const registry::Key& key) {
  store::Reference reference = ReferenceTo(key.subject);
  reference.version = key.version;
  return reference;
}

ContextMap::ContextMap(const std::string& context)
    : root_(context == store::kDefaultContext ? "" : context) {}

SubjectName ContextMap::ToStore(SubjectName name) const {
  if (root_.empty()) return name;
  name.context = name.context.empty() ? root_ : Format("{}.{}", root_, name.context);
  return name;
}

std::optional<SubjectName> ContextMap::ToRegistry(SubjectName name) const {
  if (root_.empty()) return name;
  if (name.context != root_ && !name.context.starts_with(root_ + '.')) return std::nullopt;
  name.context.erase(0, root_.size() + 1);
  return name;
}

bool MatchesAny(std::span<const std::string> globs, const SubjectName& subject) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    const SubjectName pattern = SubjectName::Parse(glob, "*");
    return MatchesGlob(pattern.context, subject.context) && MatchesGlob(pattern.name, subject.name);
  });
}

}  // namespace weir::hub
