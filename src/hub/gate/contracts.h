// The contracts of a change, and those of the subjects that it touches.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hub/gate/hearing.h"
#include "policy/contracts/judge.h"

namespace weir::hub::gate {

// Whether that object of the contract is about the subject.
bool Describes(const policy::ContractFile& contract, const policy::ContractObject& object,
               const store::Subject& subject);

class Contracts {
 public:
  explicit Contracts(Hearing& hearing) : hearing_(hearing) {}

  // `others` are released ones, which are judged too.
  Status JudgeFiles(const std::vector<store::FileChange>& changed,
                    const std::vector<store::FileChange>& others);

  // Whether each contract of the subject fits `schema`, its latest.
  Status JudgeFit(const store::Subject& subject, const Schema& schema);

  // In lower case.
  Result<std::set<std::string>> ProtectedPaths(const store::Subject& subject);

 private:
  struct File {
    std::string folded;  // its text in lower case
    std::optional<Result<policy::ContractFile>> read;
  };
  struct Binding {
    std::string path;
    const policy::ContractFile* contract;
    std::string object;
  };

  Status JudgeChanged(const store::FileChange& file);
  // Absent if it cannot be read, which is then objected to.
  Result<std::optional<policy::ContractFile>> JudgeAlone(const std::string& path);
  Status JudgeTables(const std::string& path, const policy::ContractFile& contract);
  Result<std::vector<Binding>> BindingsOf(const store::Subject& subject);

  Hearing& hearing_;
  std::optional<std::map<std::string, File>> files_;  // by path, once a subject asks
  std::optional<std::vector<store::Subject>> subjects_;
};

}  // namespace weir::hub::gate
