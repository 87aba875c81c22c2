// `weir compare`: two schemas under a mode, with the history that the mode counts, and a witness.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "compare/common/judge.h"
#include "compare/compare.h"
#include "hub/schema_source.h"

namespace weir::hub {

struct CompareRequest {
  SchemaRequest old_schema;
  SchemaRequest new_schema;
  Mode mode = Mode::kBackward;
  CompareOptions options;
};

// A stored version before OLD, against NEW.
struct EarlierVersion {
  int number = 0;
  std::string label;
  Verdict verdict;
  std::optional<Verdict> wire_verdict;
  std::vector<Break> breaks;  // that the mode forbids
};

struct Proof {
  Witness witness;
  Direction direction = Direction::kBackward;
  std::string old_label;  // OLD's, or an earlier version's
  std::optional<int64_t> old_version;
};

struct Compared {
  SchemaSource old_source;
  SchemaSource new_source;
  Mode mode = Mode::kBackward;
  Comparison comparison;  // of OLD and NEW alone
  // Under a transitive mode, if OLD is stored. The newest comes first.
  std::vector<EarlierVersion> earlier;
  std::optional<Proof> proof;  // only where the mode fails

  // Against OLD and all of `earlier`.
  Verdict verdict() const;
  std::optional<Verdict> wire_verdict() const;
};

// What it has to say about a file joins that document's warnings.
Result<Compared> CompareSchemas(const CompareRequest& request);

// The same for two that are loaded already. `store` is asked for only if OLD's history counts.
Result<Compared> CompareLoaded(SchemaSource old_source, SchemaSource new_source,
                               const CompareRequest& request,
                               const std::function<Result<store::Store>()>& store);

// A record that shows why `comparison`, which is of these two, fails `mode`.
std::optional<Proof> FindProof(const SchemaSource& old_source, const SchemaSource& new_source,
                               const Comparison& comparison, Mode mode,
                               const CompareOptions& options = {});

// What `weir compare --format json` prints.
Json CompareReport(const Compared& compared);
// The same for two schemas that are compared already, without a history.
Json CompareReport(const SchemaSource& old_source, const SchemaSource& new_source,
                   const Comparison& comparison, Mode mode);

// For a pull request. It stays within the size of a comment there.
std::string CompareMarkdown(const Compared& compared);

// "FORWARD_COMPATIBLE: fails mode BACKWARD. 3 of 4 fields changed."
std::string Conclusion(const Compared& compared);
// "A record that OLD can write and NEW cannot read".
std::string Caption(const Proof& proof, const Compared& compared);

}  // namespace weir::hub
