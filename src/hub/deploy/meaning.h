// A registry prints a schema anew, so what it gives back is compared by meaning, never by bytes.
#pragma once

#include <map>
#include <string>

#include "hub/deploy/contexts.h"

namespace weir::hub {

// Digests of one side's schemas, each with all that it takes from others.
class Meanings {
 public:
  explicit Meanings(const registry::Entries& entries) : entries_(entries) {}

  const Result<std::string>& Of(const registry::Entry& entry);

 private:
  const registry::Entries& entries_;
  std::map<registry::Key, Result<std::string>> known_;
};

// Whether `a` and `b`, each of its own side, differ only in spelling. Docs and defaults count;
// Protobuf's comments, which registries drop, do not. What cannot be read equals only its own text.
bool MeanTheSame(const registry::Entry& a, Meanings& side_a, const registry::Entry& b,
                 Meanings& side_b);

}  // namespace weir::hub
