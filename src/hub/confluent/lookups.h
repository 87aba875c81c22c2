// What the protocol shows of a store: Kafka's subjects, less the versions that are purged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/confluent/terms.h"

namespace weir::hub::confluent {

enum class Deleted { kHidden, kShown, kOnly };

std::vector<int> VersionsOf(const store::Subject& subject, Deleted deleted);

// Absent if the store has none, even one whose versions are all purged.
Reply<std::optional<store::Subject>> SubjectIfAny(const store::Store& store,
                                                  const store::Scope& name);
// It must have versions to show.
Reply<store::Subject> FindSubject(const store::Store& store, const store::Scope& name,
                                  Deleted deleted);
// Without a number, the latest.
Reply<store::Version> FindVersion(const store::Store& store, const store::Scope& name,
                                  std::optional<int> number, Deleted deleted);
// The newest whose registry metadata has all these properties.
Reply<store::Version> FindByProperties(const store::Store& store, const store::Scope& name,
                                       const Json& properties, Deleted deleted);

// Those with versions to show whose name starts with `prefix.subject`, in order of their names.
// Without a context, those of all.
Reply<std::vector<store::Subject>> ListSubjects(const store::Store& store,
                                                const store::Scope& prefix, Deleted deleted);
Reply<std::vector<std::string>> ListContexts(const store::Store& store);

// A version that has the id, which resolves for as long as any that has it is not purged.
Reply<store::Version> FindById(const store::Store& store, int id, const std::string& context);
// All of that context's.
Reply<std::vector<store::Version>> FindHolders(const store::Store& store, int id,
                                               const std::string& context, Deleted deleted);
Reply<std::vector<store::Version>> FindReferrers(const store::Store& store,
                                                 const store::Subject& subject, int number,
                                                 Deleted deleted);

// The start of the content's hash, spelt as a UUID.
Reply<std::string> GuidOf(const store::Store& store, const store::Version& version);
// Every version with that content that is not purged.
Reply<std::vector<store::Version>> FindByGuid(const store::Store& store, std::string_view guid);

}  // namespace weir::hub::confluent
