#include "hub/confluent/deletion.h"

#include <algorithm>

#include "hub/confluent/lookups.h"
#include "hub/confluent/settings.h"

namespace weir::hub::confluent {
namespace {

void SetFlag(store::Writer& writer, store::Subject& subject, std::string_view flag,
             const std::vector<int>& numbers, bool on) {
  Json flagged = Json::Array();
  for (const int number : subject.versions) {
    if (std::ranges::contains(numbers, number) ? on : subject.Has(flag, number))
      flagged.Push(number);
  }
  writer.SetSetting(subject, flag, flagged.items().empty() ? Json() : flagged);
}

// A version that still resolves by its id needs what it refers to, so a purge heeds deleted ones.
Reply<void> RequireUnreferenced(const store::Store& store, const store::Subject& subject,
                                const std::vector<int>& numbers, bool permanent) {
  for (const int number : numbers) {
    WEIR_ASSIGN_OR_RETURN(
        const auto referrers,
        FindReferrers(store, subject, number, permanent ? Deleted::kShown : Deleted::kHidden));
    for (const store::Version& referrer : referrers) {
      if (referrer.subject.folder == subject.folder &&
          std::ranges::contains(numbers, referrer.number)) {
        continue;
      }
      return Refuse(Code::kReferenced, "{} refers to version {} of '{}'", referrer.Label(), number,
                    SubjectName(subject));
    }
  }
  return {};
}

Reply<void> Delete(store::Writer& writer, store::Subject subject, const std::vector<int>& numbers,
                   bool permanent) {
  const store::Scope name{subject.context, subject.name};
  WEIR_RETURN_IF_ERROR(RequireWritable(writer.store(), name));
  WEIR_RETURN_IF_ERROR(RequireUnreferenced(writer.store(), subject, numbers, permanent));
  SetFlag(writer, subject, permanent ? store::kPurgedVersions : store::kDeletedVersions, numbers,
          /*on=*/true);
  if (!VersionsOf(subject, Deleted::kShown).empty()) return {};
  return ForgetSettings(writer, name);
}

const char* Verb(bool permanent) { return permanent ? "Purge" : "Delete"; }

}  // namespace

Reply<std::vector<int>> DeleteSubject(const Editor& editor, const store::Scope& name,
                                      bool permanent) {
  std::vector<int> numbers;
  const auto change = [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_ASSIGN_OR_RETURN(const auto subject, FindSubject(writer.store(), name, Deleted::kShown));
    const bool is_deleted = VersionsOf(subject, Deleted::kHidden).empty();
    if (is_deleted && !permanent) {
      return Refuse(Code::kSubjectDeleted,
                    "Subject '{}' was soft deleted. Set permanent=true to delete permanently",
                    ScopeName(name));
    }
    if (!is_deleted && permanent) {
      return Refuse(Code::kSubjectNotDeleted, "Subject '{}' must be soft deleted first",
                    ScopeName(name));
    }
    numbers = VersionsOf(subject, permanent ? Deleted::kShown : Deleted::kHidden);
    WEIR_RETURN_IF_ERROR(Delete(writer, subject, numbers, permanent));
    return Format("{} {}", Verb(permanent), ScopeName(name));
  };
  WEIR_RETURN_IF_ERROR(Edit(editor, change));
  return numbers;
}

Reply<int> DeleteVersion(const Editor& editor, const store::Scope& name, std::optional<int> number,
                         bool permanent) {
  int deleted = 0;
  const auto change = [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_ASSIGN_OR_RETURN(const store::Version version,
                          FindVersion(writer.store(), name, number,
                                      number || permanent ? Deleted::kShown : Deleted::kHidden));
    deleted = version.number;
    const bool is_deleted = version.subject.Has(store::kDeletedVersions, deleted);
    if (is_deleted && !permanent) {
      return Refuse(Code::kVersionDeleted,
                    "{} was soft deleted. Set permanent=true to delete permanently",
                    version.Label());
    }
    if (!is_deleted && permanent) {
      return Refuse(Code::kVersionNotDeleted, "{} must be soft deleted first", version.Label());
    }
    WEIR_RETURN_IF_ERROR(Delete(writer, version.subject, {deleted}, permanent));
    return Format("{} {} v{}", Verb(permanent), ScopeName(name), deleted);
  };
  WEIR_RETURN_IF_ERROR(Edit(editor, change));
  return deleted;
}

Reply<void> DeleteContext(const Editor& editor, const std::string& context) {
  return Edit(editor, [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_ASSIGN_OR_RETURN(const auto subjects,
                          ListSubjects(writer.store(), {context}, Deleted::kShown));
    if (!subjects.empty()) {
      return Refuse(Code::kContextNotEmpty, "The context '{}' has subjects", ContextName(context));
    }
    WEIR_RETURN_IF_ERROR(ForgetSettings(writer, {context}));
    return Format("Delete the context {}", context);
  });
}

void Restore(store::Writer& writer, store::Subject& subject, int number) {
  for (const std::string_view flag : {store::kDeletedVersions, store::kPurgedVersions}) {
    if (subject.Has(flag, number)) SetFlag(writer, subject, flag, {number}, /*on=*/false);
  }
}

}  // namespace weir::hub::confluent
