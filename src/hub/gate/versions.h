// The versions of one subject: whether each is whole, has its id, fits the earlier ones and is
// approved.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compare/common/mode.h"
#include "formats/formats.h"
#include "hub/gate/hearing.h"

namespace weir::hub::gate {

struct Parsed {
  store::Version version;
  Document document;
};

class Versions {
 public:
  // `subject` is the proposed one.
  Versions(Hearing& hearing, const store::Subject& subject)
      : hearing_(hearing), subject_(subject) {}

  // Null if it cannot be read, which is then objected to.
  Result<const Parsed*> Open(int number);

  // `history` is the versions before it that count, ascending. `released` is the base's subject.
  Status JudgeNew(int number, const std::vector<int>& history,
                  const std::optional<store::Subject>& released);
  Status JudgeReleased(int number);

 private:
  Result<std::optional<Parsed>> Read(int number);
  // Returns the metadata as it is written.
  Result<Json> JudgeRecord(const Parsed& parsed);
  Status JudgeFit(const Parsed& parsed, const std::vector<int>& history, Mode mode,
                  policy::GateRule rule);
  Result<bool> IsObserved(const Parsed& parsed, const std::optional<store::Subject>& released);
  Status JudgeApprovals(const store::Version& version, const Json& metadata);

  std::string MetadataFile(int number) const;

  Hearing& hearing_;
  const store::Subject& subject_;
  std::map<int, std::optional<Parsed>> opened_;
};

}  // namespace weir::hub::gate
