// What `add` and `import` share: judging a schema against a subject's history, and committing it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "compare/compare.h"
#include "formats/formats.h"
#include "store/writer.h"

namespace weir::hub {

// Something that the subject's mode forbids.
struct Violation : Break {
  int version = 0;  // the stored version that the schema breaks with
};

struct Registration {
  enum class Action { kAdded, kUnchanged, kRefused };

  Action action = Action::kUnchanged;
  store::Subject subject;                 // its mode is the one that judged
  std::optional<store::Version> version;  // absent if refused
  std::vector<Violation> violations;
  bool mode_changed = false;
  std::optional<std::string> commit;
  std::vector<std::string> warnings;
  std::vector<Finding> schema_warnings;
  std::vector<store::Version> added_dependencies;
};

struct Candidate {
  enum class Kind {
    // Someone's wish. It may be refused, and is nothing new if any version equals it.
    kProposal,
    // How a table is now. It is recorded whatever it breaks, unless the latest version equals it.
    kObservation,
    // The same from a catalog, whose caller has found it to be new. A table may change its format.
    kDiscovery,
    // A registry's version. It is recorded whatever it breaks, unless the version of its `number`
    // (without one: any that is not deleted) equals it and has its `id`. kConflict if either is
    // taken by other content; the writer is then as it was, but for `mode`.
    kImport,
  };

  Kind kind = Kind::kProposal;
  Document document;
  std::optional<Mode> mode;  // to set on the subject, and to judge by
  Json metadata = Json::Object();
  std::vector<store::Dependency> dependencies;  // by name
  std::optional<int> number;                    // for kImport; see store::NewVersion
  std::optional<int> id;  // for kImport the registry's; otherwise one that is reserved
};

// Of a version's metadata.json: the `metadata` that a registry keeps with a schema.
inline constexpr std::string_view kRegistryMetadata = "registryMetadata";

// Equal for candidates that share an id.
store::Content ContentOf(const Candidate& candidate);

// Whether the stored version has the candidate's content.
Result<bool> HasContent(const store::Store& store, const store::Version& stored,
                        const Candidate& candidate);
// A subject holds one format: kConflict unless the candidate has that of `stored`.
Status RequireSameFormat(const store::Version& stored, const Candidate& candidate);

// The version of `subject` that has the candidate's content, the highest of several.
Result<std::optional<store::Version>> FindEqualVersion(const store::Store& store,
                                                       const store::Subject& subject,
                                                       const Candidate& candidate,
                                                       bool with_deleted = false);

// What the subject's mode has against the candidate. With `only`, that one version stands for all.
Result<std::vector<Violation>> FindViolations(const store::Store& store,
                                              const store::Subject& subject,
                                              const Candidate& candidate,
                                              std::optional<int> only = {});

// Judges the candidate and, unless it is refused or known, gives it to `writer`.
Result<Registration> StageVersion(store::Writer& writer, store::Subject subject,
                                  Candidate candidate);

// StageVersion, and then the commit.
Result<Registration> RegisterVersion(store::Writer writer, store::Subject subject,
                                     Candidate candidate);

// For what StageVersion did.
std::string CommitMessage(const Registration& done, Candidate::Kind kind);

// As metadata.json and reports list them.
Json ViolationsAsJson(const std::vector<Violation>& violations);

}  // namespace weir::hub
