// The ids that a Writer is told to use, or to set aside.
#include "store/ids.h"
#include "store/layout.h"
#include "store/metadata.h"
#include "store/snapshot.h"
#include "store/writer.h"

namespace weir::store {
namespace {

std::unexpected<Error> Taken(int id, const Reference& holder) {
  return Fail(ErrorKind::kConflict, "the id {} belongs to another schema, {}", id,
              ToString(holder));
}

Result<std::optional<IdRecord>> IdIfAny(const Store& store, int id, std::string_view context) {
  Result<IdRecord> record = store.FindId(id, context);
  if (!record && record.error().kind == ErrorKind::kNotFound) return std::nullopt;
  return record;
}

// A named context can give the number another meaning, unless it already relies on this one.
Status RequireMayHide(const Store& store, const IdRecord& taken, const std::string& context) {
  if (context == kDefaultContext || !taken.is_global()) return Taken(taken.id(), taken.holder);
  WEIR_ASSIGN_OR_RETURN(const std::vector<Version> holders, store.Holders(taken));
  for (const Version& holder : holders) {
    if (holder.subject.context != context) continue;
    return Taken(taken.id(), {context, holder.subject.name, holder.number});
  }
  return {};
}

Status RequireMayClaim(const Store& store, int id, const IdRecord& claim) {
  if (!store.File(ReservedIdPath(id))) {
    return Fail(ErrorKind::kConflict, "the id {} is not reserved", id);
  }
  WEIR_ASSIGN_OR_RETURN(const auto known, store.IdsOf(claim.hash, *claim.holder.context));
  if (known.empty()) return {};
  return Fail(ErrorKind::kConflict, "this schema has the id {} already", known.front().id());
}

}  // namespace

Result<int> Writer::TakeId(const NewVersion& version, const Reference& holder) {
  const Content content{version.format, version.normalized_text, version.dependencies};
  const std::optional<int> id = version.imported_id ? version.imported_id : version.reserved_id;
  if (!id) return AssignId(*store_.files_, content, holder);
  if (*id < 1) return Invalid("{} is not an id: they count from 1", *id);

  const std::string& context = *holder.context;
  const IdRecord record{.holder = holder, .hash = ContentHash(content)};
  WEIR_ASSIGN_OR_RETURN(const auto taken, IdIfAny(store_, *id, context));
  if (taken && taken->hash == record.hash) return *id;
  const bool is_global = !version.imported_id || context == kDefaultContext;
  if (taken)
    WEIR_RETURN_IF_ERROR(is_global ? Taken(*id, taken->holder)
                                   : RequireMayHide(store_, *taken, context));
  if (!version.imported_id) {
    WEIR_RETURN_IF_ERROR(RequireMayClaim(store_, *id, record));
  } else if (is_global && store_.File(ReservedIdPath(*id))) {
    return Fail(ErrorKind::kConflict, "the id {} is reserved", *id);
  }
  Put(IdPath(*id, is_global ? "" : context), IdRecordText(record));
  return *id;
}

Result<int> Writer::ReserveIds(int count, const std::string& note) {
  constexpr int kMostAtOnce = 1000;
  if (count < 1 || count > kMostAtOnce) {
    return Invalid("from 1 to {} ids can be reserved at once, not {}", kMostAtOnce, count);
  }
  WEIR_ASSIGN_OR_RETURN(const int first, NextId(*store_.files_, count));
  WEIR_ASSIGN_OR_RETURN(const auto* identity, store_.files_->Whoami());
  for (int i = 0; i < count; ++i) {
    Put(ReservedIdPath(first + i),
        ToPrettyJson(Json::Object({{"reservedBy", identity->author->email},
                                   {"reservedAt", Timestamp(identity->author->when.time)},
                                   {"note", note}})));
  }
  return first;
}

}  // namespace weir::store
