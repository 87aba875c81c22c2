// Bringing the store up to date with a survey.
#pragma once

#include <optional>

#include "hub/discovery/report.h"
#include "hub/discovery/survey.h"

namespace weir::hub {

struct RecordOptions {
  // Take the source's side even where the subject is another source's, or has a version of its own.
  bool adopts = false;
  std::optional<Mode> mode;  // of the subjects that get a version
  // May be null. Its error ends the work.
  std::function<Status(size_t done, size_t expected)> progress;
};

// Gives the writer all that has changed. An object that cannot be stored is reported, and leaves no
// trace. It may be run again, on a later state of the store.
Result<Discovery> RecordSurvey(store::Writer& writer, const Survey& survey,
                               const RecordOptions& options = {});

// The fields in which two schemas differ.
Result<std::vector<FieldDiff>> Differences(const Reading& before, const Reading& after);

}  // namespace weir::hub
