// What a store and a registry call the same subject.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "connectors/registry/entry.h"
#include "store/reference.h"

namespace weir::hub {

namespace registry = connectors::registry;

// A store's subject in a registry's terms, where the default context has no name; and back.
registry::SubjectName NameInRegistryTerms(const std::string& context, const std::string& subject);
store::Reference ReferenceTo(const registry::SubjectName& name);
store::Reference ReferenceTo(const registry::Key& key);

// See RegistrySettings::context.
class ContextMap {
 public:
  explicit ContextMap(const std::string& context);

  registry::SubjectName ToStore(registry::SubjectName name) const;
  // Absent if the subject is in a context that the registry does not stand for.
  std::optional<registry::SubjectName> ToRegistry(registry::SubjectName name) const;

 private:
  std::string root_;
};

// A glob that does not start with a context matches in every one.
bool MatchesAny(std::span<const std::string> globs, const registry::SubjectName& subject);

}  // namespace weir::hub
