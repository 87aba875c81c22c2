// Runs another program, without a shell. Safe from several threads at once.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/result.h"

namespace weir {

struct Process {
  std::vector<std::string> arguments;  // the first is the program, which is looked up in our PATH
  std::string input;
  bool shares_input = false;     // it reads our standard input instead, as to ask for a passphrase
  std::filesystem::path folder;  // empty for ours. Another needs glibc 2.29
  // Changes to our environment: a variable without a value is removed.
  std::map<std::string, std::optional<std::string>> environment;
  // With one, it gets a process group of its own, so that its children can be ended with it; and so
  // it cannot read from the terminal.
  std::optional<std::chrono::milliseconds> timeout;
  size_t max_output_bytes = kMaxSchemaBytes;  // of output and errors together
};

struct ProcessResult {
  int status = 0;  // 128 and the signal's number, if one ended it
  std::string output;
  std::string errors;
};

// Any status is a result. kNotFound if there is no such program; kLimit, after ending it, if it
// took too long or wrote too much. Errors name the program, and none of its arguments.
Result<ProcessResult> RunProcess(const Process& process);

}  // namespace weir
