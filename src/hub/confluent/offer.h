// A schema as a client sends it, to register it, to look it up or to test it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/confluent/lookups.h"
#include "hub/register_version.h"

namespace weir::hub::confluent {

struct Offer {
  // `body` is the request's.
  static Reply<Offer> Of(store::Scope subject, const Json& body);

  store::Scope subject;
  SchemaFormat format = SchemaFormat::kAvro;
  std::string text;
  std::vector<store::Dependency> references;  // by name; without a version for the latest
  Json metadata;                              // null if there is none
  std::optional<int> id;
  std::optional<int> version;
};

// Parses the schema, with the versions that it refers to.
Reply<Candidate> ReadOffer(const store::Store& store, const Offer& offer, Deleted references);

// FindEqualVersion, or else a Protobuf version that compiles to the same descriptor: generated code
// holds only that, and it has lost the spelling and the order of options.
Reply<std::optional<store::Version>> FindOffered(const store::Store& store,
                                                 const store::Subject& subject,
                                                 const Candidate& candidate, Deleted deleted);

}  // namespace weir::hub::confluent
