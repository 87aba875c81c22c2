#include "hub/discovery/marks.h"

#include "store/sha256.h"

namespace weir::hub {
namespace {

// A source that is pointed elsewhere starts afresh. It is a hash, since a URL may hold a password.
std::string MarkOwner(const Source& source) {
  std::string identity = Format("{}\n{}\n{}", source.name, source.type().name, source.context());
  for (const auto& [key, value] : source.connector()->values) {
    identity += Format("\n{}={}", key, value.substr(value.rfind('@') + 1));
  }
  return store::Sha256(identity);
}

}  // namespace

Result<Marks> LoadMarks(state::Database& state, const Source& source) {
  Marks marks;
  WEIR_RETURN_IF_ERROR(state.ForEach("SELECT subject, mark, version FROM marks WHERE origin = ?",
                                     {MarkOwner(source)}, [&](const Json& row) {
                                       marks[row["subject"].text()] = {
                                           row["mark"].text(),
                                           static_cast<int>(row["version"].AsInt().value_or(0))};
                                       return Status();
                                     }));
  return marks;
}

Status SaveMarks(state::Database& state, const Source& source, const Discovery& done) {
  const std::string owner = MarkOwner(source);
  return state.Transaction([&]() -> Status {
    for (const Discovered& object : done.objects) {
      if (object.mark.empty() || object.version == 0) continue;
      WEIR_RETURN_IF_ERROR(state.Run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)",
                                     {owner, object.name, object.mark, object.version}));
    }
    return {};
  });
}

}  // namespace weir::hub
