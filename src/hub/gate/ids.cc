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
  const auto holds = [&](const store::Store& side) {
    const Result<store::Version> holder = side.Resolve(record->holder);
    // A holder that cannot be read has an objection of its own.
    return holder ? holder->id == id : holder.error().kind != ErrorKind::kNotFound;
  };
  // So has one that clashes, and is for that reason only in the head.
  if (holds(store) || holds(hearing.change.head)) return {};
  hearing.Object(HolderOf(*record), kIdMismatch,
                 Format("It names {}, which does not have this id; {}.",
                        store::ToString(record->holder), kMend));
  return {};
}

}  // namespace

Status JudgeIdFiles(Hearing& hearing, const std::vector<store::FileChange>& changed,
                    const std::vector<store::FileChange>& others) {
  for (const store::FileChange& file : changed) {
    if (file.kind != store::FileChange::Kind::kAdded) {
      hearing.Object({.file = file.path}, kIdChanged,
                     "An id's file is never edited or removed, as messages carry the id for ever.");
    } else {
      WEIR_RETURN_IF_ERROR(file.clashes ? JudgeClash(hearing, file.path)
                                        : JudgeHolder(hearing, file.path));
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
