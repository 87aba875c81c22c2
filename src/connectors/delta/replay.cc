#include "connectors/delta/replay.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "base/text.h"
#include "connectors/delta/log_listing.h"
#include "data/module/module.h"

namespace weir::connectors::delta {
namespace {

namespace fs = std::filesystem;

void Apply(const Json& action, const fs::path& file, TableState& state) {
  if (const Json& metadata = action["metaData"]; metadata.is_object()) {
    state.metadata = metadata;
    state.metadata_file = file;
  }
  if (const Json& protocol = action["protocol"]; protocol.is_object()) state.protocol = protocol;
  if (const Json& info = action["commitInfo"]; info.is_object()) {
    const std::optional<int64_t> exact = info["inCommitTimestamp"].AsInt();
    state.modified_ms = exact ? exact : info["timestamp"].AsInt();
  }
}

// Nearly all of a log, and not worth parsing unless it is cut short.
bool IsAboutDataFile(std::string_view line) {
  return (line.starts_with(R"({"add":)") || line.starts_with(R"({"remove":)")) &&
         line.ends_with("}}");
}

// An action to a line. A commit can be far larger than memory should be.
Status ApplyJson(const fs::path& file, TableState& state) {
  std::ifstream in(file, std::ios::binary);
  bool empty = true;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    if (Trim(line).empty()) continue;
    empty = false;
    if (IsAboutDataFile(line)) continue;
    const Result<Json> action = ParseJson(line);
    if (!action || !action->is_object()) {
      // The parser's own message starts with a line number, which here is always 1.
      const std::string cause = action ? ": not a Delta action" : action.error().message;
      return Invalid("{}: line {}{}", file.string(), number,
                     cause.substr(std::min(cause.find(':'), cause.size())));
    }
    Apply(*action, file, state);
  }
  if (!in.eof()) return Fail(ErrorKind::kIo, "{}: cannot be read", file.string());
  if (empty) return Invalid("{}: the file is empty", file.string());
  return {};
}

// A V2 checkpoint keeps these two actions in its own file, so its sidecars are not needed.
Result<TableState> ReadCheckpoint(const Checkpoint& checkpoint) {
  constexpr std::array<std::string_view, 2> kActions = {"metaData", "protocol"};
  TableState state;
  for (const fs::path& file : checkpoint.files) {
    if (file.extension() == ".json") {
      WEIR_RETURN_IF_ERROR(ApplyJson(file, state));
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(const data::Module* module, data::LoadModule());
    WEIR_ASSIGN_OR_RETURN(const std::vector<Json> actions,
                          module->read_sparse_parquet(file, kActions));
    for (const Json& action : actions) Apply(action, file, state);
  }
  if (state.metadata.is_null()) {
    return Invalid("{}: the checkpoint has no metaData action", checkpoint.files.front().string());
  }
  return state;
}

}  // namespace

Result<TableState> Replay(const fs::path& log) {
  WEIR_ASSIGN_OR_RETURN(const LogListing listing, ListLog(log));
  if (listing.latest < 0) return Invalid("{}: the log has no commit", log.string());

  TableState state;
  int64_t done = -1;
  std::optional<Error> unreadable;
  for (const Checkpoint& checkpoint : listing.checkpoints) {
    Result<TableState> start = ReadCheckpoint(checkpoint);
    if (start) {
      state = *std::move(start);
      done = checkpoint.version;
      break;
    }
    if (!unreadable) unreadable = start.error();
  }
  while (done < listing.latest) {
    const auto commit = listing.commits.find(++done);
    if (commit == listing.commits.end()) {
      if (unreadable) return std::unexpected(*unreadable);
      return Invalid(
          "{}: the log has a gap: version {} is missing, and no whole checkpoint covers it",
          log.string(), done);
    }
    WEIR_RETURN_IF_ERROR(ApplyJson(commit->second, state));
  }
  if (state.metadata.is_null()) return Invalid("{}: the log has no metaData action", log.string());
  if (unreadable) state.warnings.push_back("passed over a checkpoint: " + unreadable->message);
  return state;
}

}  // namespace weir::connectors::delta
