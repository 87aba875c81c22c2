// registry.json: what a registry's clients set for all subjects, for a context or for a subject.
//
//   {"*": {"compatibilityMode": "FULL"}, ":.eu:": {"mode": "READONLY"}, ":.eu:orders": {...}}
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weir::store {

struct Scope {
  std::optional<std::string> context;  // absent for the whole store
  std::string subject;                 // empty for a whole context

  std::string Key() const { return context ? ":." + *context + ':' + subject : "*"; }

  // This scope and those that hold it, the narrowest first.
  std::vector<Scope> AndWider() const {
    std::vector<Scope> scopes = {*this};
    if (!subject.empty()) scopes.push_back({context});
    if (context) scopes.emplace_back();
    return scopes;
  }
};

}  // namespace weir::store
