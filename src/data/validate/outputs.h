// `--output` and `--rejects`.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "data/sink.h"
#include "data/validate/passed_rows.h"
#include "data/validate/quarantine.h"
#include "data/validate/validation.h"

namespace weir::data {

class Outputs {
 public:
  using VerdictsOf = std::function<Result<Verdicts>(int thread, const Batch&)>;

  // Finds the keys and starts the drafts, so that what would fail does before any row is read.
  Status Open(const Validation& request, const Plan& plan, const Source& source);

  // Reads the source once more, unless no row is to be written.
  Status Write(const Source& source, const Report& report, const Pace& pace,
               const VerdictsOf& verdicts_of);
  Status Publish();

 private:
  Result<Continuation> Prepare(int thread, const Batch& batch, const Verdicts& verdicts,
                               Fate mildest);

  KeyRing keys_;
  std::unique_ptr<Sink> output_;
  std::vector<PassedRows> passed_;  // by thread
  std::unique_ptr<Sink> rejects_;
  std::optional<Quarantine> quarantine_;
};

}  // namespace weir::data
