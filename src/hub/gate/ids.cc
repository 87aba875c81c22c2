#include "hub/gate/ids.h"

#include <algorithm>

#include "hub/register_version.h"
#include "store/layout.h"

namespace weir::hub::gate {
namespace {

using enum policy::GateRule;

constexpr std::string_view kMend = "run 'weir check --fix'";

bool Clashes(const store::Change& change, const std::string& path) {
  const auto found = std::ranges::lower_bound(change.files, path, {}, &store::FileChange::path);
  return found != change.files.end() && found->path == path && found->clashes;
}

Place HolderOf(const store::IdRecord& record) {
  const store::Reference& holder = record.holder;
  return {{"", *holder.context, holder.subject}, holder.subject, *holder.version, record.path};
}

Status JudgeClash(Hearing& hearing, const std::string& path) {
  const Result<store::IdRecord> own = hearing.change.head.IdAt(path);
  const Result<store::IdRecord> released = hearing.change.base.IdAt(path);
  hearing.Object(
      own ? HolderOf(*own) : Place{.file = path}, kIdClash,
      Format("The base has given the id {} to {}; {} to renumber the branch's.", FileName(path),
             released ? store::ToString(released->holder) : "another schema", kMend));
  return {};
}

// JudgeId compares the hash, when it comes to the holder.
Status JudgeHolder(Hearing& hearing, const std::string& path) {
  const store::Store& store = hearing.change.proposed;
  const Result<store::IdRecord> record = store.IdAt(path);
  if (!record) return hearing.Object({.file = path}, kIdMismatch, record.error());
  const int id = *store::ParsePositive(FileName(path));
  if (path != store::IdPath(id) && path != store::IdPath(id, *record->holder.context)) {
    hearing.Object(HolderOf(*record), kIdMismatch,
                   Format("This file belongs at {}.", store::IdPath(id)));
    return {};
  }
  const std::string holder = store::ToString(record->holder);
  const auto held = hearing.ids.find(holder);
  if (hearing.clashing.contains(holder)) return {};
  if (held != hearing.ids.end() && (held->second == id || held->second == 0)) return {};
  hearing.Object(HolderOf(*record), kIdMismatch,
                 Format("It names {}, which did not come with this id; {}.", holder, kMend));
  return {};
}

// An id that is imported into a context hides the global one there.
Result<bool> HidesAnIdInUse(const store::Change& change, const store::IdRecord& record) {
  const Result<store::IdRecord> global = change.base.FindId(record.id());
  if (record.is_global() || !global || global->hash == record.hash) return false;
  WEIR_ASSIGN_OR_RETURN(const auto holders, change.base.Holders(*global));
  return std::ranges::any_of(holders, [&](const store::Version& holder) {
    return holder.subject.context == record.holder.context;
  });
}

Status JudgeNewId(Hearing& hearing, const store::FileChange& file) {
  if (file.clashes) return JudgeClash(hearing, file.path);
  if (const Result<store::IdRecord> record = hearing.change.proposed.IdAt(file.path)) {
    WEIR_ASSIGN_OR_RETURN(const bool hides, HidesAnIdInUse(hearing.change, *record));
    if (hides || IsReservedMeanwhile(hearing.change, *record))
      return JudgeClash(hearing, file.path);
  }
  return JudgeHolder(hearing, file.path);
}

}  // namespace

bool IsReservedMeanwhile(const store::Change& change, const store::IdRecord& record) {
  const std::string note = store::ReservedIdPath(record.id());
  return record.is_global() && change.base.File(note) && !change.head.File(note);
}

Status JudgeIdFiles(Hearing& hearing, const std::vector<store::FileChange>& changed,
                    const std::vector<store::FileChange>& others) {
  for (const store::FileChange& file : changed) {
    if (file.kind != store::FileChange::Kind::kAdded) {
      hearing.Object({.file = file.path}, kIdChanged,
                     "An id's file is never edited or removed, as messages carry the id for ever.");
    } else {
      WEIR_RETURN_IF_ERROR(JudgeNewId(hearing, file));
    }
  }
  for (const store::FileChange& file : others)
    WEIR_RETURN_IF_ERROR(JudgeHolder(hearing, file.path));
  return {};
}

Status JudgeId(Hearing& hearing, const Place& metadata, const store::Version& version,
               const Document& document) {
  const Result<store::IdRecord> record =
      hearing.change.proposed.FindId(version.id, version.subject.context);
  if (!record && record.error().kind == ErrorKind::kIo) return std::unexpected(record.error());
  if (record && (record->hash == HashOf(document, version.dependencies) ||
                 Clashes(hearing.change, record->path))) {
    return {};
  }
  hearing.Object(
      metadata, kIdMismatch,
      Format("The id {} {}; {}.", version.id,
             record ? "stands for another content than this schema's" : "has no sound file", kMend),
      version.metadata["schemaId"].line());
  return {};
}

std::string HashOf(const Document& document, const std::vector<store::Dependency>& dependencies) {
  return store::ContentHash(ContentOf({.document = document, .dependencies = dependencies}));
}

}  // namespace weir::hub::gate
