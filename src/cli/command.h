// Commands are described as data, so that only main.cc pays for compiling the argument parser.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace weir::cli {

struct Option {
  enum class Kind { kValue, kCount, kFlag, kRepeated };

  std::string name;  // "SCHEMA" is positional; "--to" and "-o,--output" are named
  std::string help;
  Kind kind = Kind::kValue;  // a kCount is a whole number, zero or more
  bool required = false;
  std::vector<std::string> choices;  // matched in any letter case
  std::string default_value;
};

// What the user gave, looked up by an option's last name: "--output" for "-o,--output".
class Arguments {
 public:
  void Set(std::string name, std::vector<std::string> values);

  bool Has(std::string_view name) const;
  // Empty if the option was not given and has no default.
  std::string Value(std::string_view name) const;
  std::optional<int64_t> Count(std::string_view name) const;
  std::vector<std::string> Values(std::string_view name) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

// The exit status of a command that ran. One that could not run returns an Error, and exits 2.
enum class Outcome { kFine = 0, kFindings = 1 };

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  Result<Outcome> (*run)(const Arguments&);
};

// In the order of `weir --help`.
std::vector<Command> AllCommands();

}  // namespace weir::cli
