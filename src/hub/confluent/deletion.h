// A version's files never go. Deleting it, first softly and then for good, flags it in
// subject.json.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hub/confluent/edit.h"

namespace weir::hub::confluent {

// Each returns the numbers that it deleted. Without a `number`, it is the latest.
Reply<std::vector<int>> DeleteSubject(const Editor& editor, const store::Scope& name,
                                      bool permanent);
Reply<int> DeleteVersion(const Editor& editor, const store::Scope& name, std::optional<int> number,
                         bool permanent);

// It must have no subjects, so only its settings go.
Reply<void> DeleteContext(const Editor& editor, const std::string& context);

// Takes both flags off a version.
void Restore(store::Writer& writer, store::Subject& subject, int number);

}  // namespace weir::hub::confluent
