#include "hub/confluent/settings.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "compare/common/mode.h"
#include "hub/confluent/lookups.h"
#include "store/layout.h"

namespace weir::hub::confluent {
namespace {

using store::Scope;

// Keys of registry.json. Weir always compares by normal form, so `normalize` is only given back.
constexpr std::string_view kWriteMode = "mode";
constexpr std::string_view kNormalize = "normalize";

constexpr auto kModes =
    std::to_array<std::string_view>({"READWRITE", "READONLY", "READONLY_OVERRIDE", kImportMode});

// Accepting these would promise what does not happen.
constexpr auto kUnsupportedKeys = std::to_array<std::string_view>(
    {"alias", "compatibilityPolicy", "compatibilityGroup", "validateFields", "validateRules",
     "defaultMetadata", "overrideMetadata", "defaultRuleSet", "overrideRuleSet"});

// A subject that is stored has its level in its own subject.json.
Reply<std::optional<store::Subject>> StoredSubject(const store::Store& store, const Scope& scope) {
  if (scope.subject.empty()) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(auto subject, SubjectIfAny(store, scope));
  if (subject && subject->platform != store::kKafka) {
    return Refuse(Code::kNoSubject, "'{}' is a table's subject", ScopeName(scope));
  }
  return subject;
}

Reply<Json> Value(const store::Store& store, const Scope& scope, std::string_view key,
                  bool inherit) {
  if (inherit) return store.Setting(scope, key);
  WEIR_ASSIGN_OR_RETURN(const Json own, store.SettingsOf(scope));
  return own[key];
}

Reply<void> SetLevel(store::Writer& writer, const Scope& scope, const Json& level) {
  WEIR_ASSIGN_OR_RETURN(auto subject, StoredSubject(writer.store(), scope));
  if (subject) writer.SetSetting(*subject, store::kModeKey, level);
  return writer.SetSetting(scope, store::kModeKey, subject ? Json() : level);
}

Reply<Json> Understood(const Json& changes) {
  for (const std::string_view key : kUnsupportedKeys) {
    if (changes[key].is_null() || changes[key] == Json(false)) continue;
    return Refuse(Code::kNotPermitted, "Weir's registry does not have the setting '{}'", key);
  }
  Json understood = Json::Object();
  if (const Json& level = changes["compatibility"]; !level.is_null()) {
    const std::optional<Mode> mode = ParseMode(level.text());
    if (!mode) {
      return Refuse(Code::kInvalidLevel, "{} is not a compatibility level; they are {}",
                    ToJson(level), Join(ModeNames(), ", "));
    }
    understood.Add("compatibility", ModeName(*mode));
  }
  if (changes[kNormalize].is_bool()) understood.Set(kNormalize, changes[kNormalize]);
  if (!understood.members().empty()) return understood;
  return Refuse(Code::kInvalidLevel, "The body sets neither 'compatibility' nor 'normalize'");
}

// What DELETE says of a setting that is not there.
template <typename T>
Reply<T> AsNoSubject(Reply<T> old) {
  if (!old && old.error().code != Code::kStoreFailed) old.error().code = Code::kNoSubject;
  return old;
}

Reply<bool> HasSubjects(const store::Store& store, const Scope& scope) {
  if (scope.subject.empty()) {
    WEIR_ASSIGN_OR_RETURN(const auto subjects, ListSubjects(store, scope, Deleted::kHidden));
    return !subjects.empty();
  }
  WEIR_ASSIGN_OR_RETURN(const auto subject, SubjectIfAny(store, scope));
  return subject && !VersionsOf(*subject, Deleted::kHidden).empty();
}

Reply<void> ClearModesWithin(store::Writer& writer, const Scope& scope) {
  const Json all = writer.store().JsonFile(std::string(store::kRegistryFile)).value_or(Json());
  for (const auto& [key, settings] : all.members()) {
    const Reply<Scope> inner = ParseScope(key, "");
    if (!key.starts_with(scope.context ? scope.Key() : ":") || !inner) continue;
    WEIR_RETURN_IF_ERROR(writer.SetSetting(*inner, kWriteMode, {}));
  }
  return {};
}

}  // namespace

Reply<Json> GetConfig(const store::Store& store, const Scope& scope, bool inherit) {
  WEIR_ASSIGN_OR_RETURN(const auto subject, StoredSubject(store, scope));
  WEIR_ASSIGN_OR_RETURN(Json level, Value(store, scope, store::kModeKey, inherit));
  if (subject && subject->settings.Find(store::kModeKey) != nullptr) level = subject->mode;
  if (inherit && level.is_null()) level = store::kDefaultMode;
  WEIR_ASSIGN_OR_RETURN(const Json normalize, Value(store, scope, kNormalize, inherit));
  Json config = Json::Object();
  if (!level.is_null()) config.Add("compatibilityLevel", ToUpper(level.text()));
  if (!normalize.is_null()) config.Set(kNormalize, normalize);
  if (!config.members().empty()) return config;
  return Refuse(Code::kNoConfig, "'{}' has no compatibility level of its own", ScopeName(scope));
}

Reply<std::string> GetMode(const store::Store& store, const Scope& scope, bool inherit) {
  for (const Scope& wider : scope.AndWider()) {
    WEIR_ASSIGN_OR_RETURN(const Json mode, Value(store, wider, kWriteMode, /*inherit=*/false));
    if (inherit && mode.text() == "READONLY_OVERRIDE") return mode.text();
  }
  WEIR_ASSIGN_OR_RETURN(const Json mode, Value(store, scope, kWriteMode, inherit));
  if (!mode.is_null()) return mode.text();
  if (inherit) return std::string(kModes.front());
  return Refuse(Code::kNoMode, "'{}' has no mode of its own", ScopeName(scope));
}

Reply<std::string> RequireWritable(const store::Store& store, const Scope& scope) {
  WEIR_ASSIGN_OR_RETURN(std::string mode, GetMode(store, scope, /*inherit=*/true));
  if (mode == kModes.front() || mode == kImportMode) return mode;
  return Refuse(Code::kNotPermitted, "'{}' is in read-only mode", ScopeName(scope));
}

Reply<Json> SetConfig(const Editor& editor, const Scope& scope, const Json& changes) {
  WEIR_ASSIGN_OR_RETURN(Json understood, Understood(changes));
  const auto change = [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_RETURN_IF_ERROR(RequireWritable(writer.store(), scope));
    if (const Json* normalize = understood.Find(kNormalize)) {
      WEIR_RETURN_IF_ERROR(writer.SetSetting(scope, kNormalize, *normalize));
    }
    const Json* level = understood.Find("compatibility");
    if (level == nullptr) return Format("Configure {}", ScopeName(scope));
    WEIR_RETURN_IF_ERROR(SetLevel(writer, scope, *level));
    return Format("Set {} to {}", ScopeName(scope), level->text());
  };
  WEIR_RETURN_IF_ERROR(Edit(editor, change));
  return understood;
}

Reply<std::string> SetMode(const Editor& editor, const Scope& scope, std::string_view mode,
                           bool force) {
  std::string name = ToUpper(mode);
  if (!std::ranges::contains(kModes, name)) {
    return Refuse(Code::kInvalidMode, "'{}' is not a mode; they are READWRITE, READONLY and IMPORT",
                  mode);
  }
  const auto change = [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_ASSIGN_OR_RETURN(const std::string old, GetMode(writer.store(), scope, /*inherit=*/true));
    if (name == kImportMode && old != kImportMode && !force) {
      WEIR_ASSIGN_OR_RETURN(const bool in_use, HasSubjects(writer.store(), scope));
      if (in_use) {
        return Refuse(Code::kNotPermitted,
                      "Cannot import since found existing subjects; add force=true");
      }
    }
    WEIR_RETURN_IF_ERROR(writer.SetSetting(scope, kWriteMode, name));
    return Format("Put {} in {} mode", ScopeName(scope), name);
  };
  WEIR_RETURN_IF_ERROR(Edit(editor, change));
  return name;
}

Reply<Json> ClearConfig(const Editor& editor, const Scope& scope, bool inherit) {
  Json old;
  const auto change = [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_ASSIGN_OR_RETURN(old, AsNoSubject(GetConfig(writer.store(), scope, inherit)));
    WEIR_RETURN_IF_ERROR(RequireWritable(writer.store(), scope));
    WEIR_RETURN_IF_ERROR(SetLevel(writer, scope, {}));
    WEIR_RETURN_IF_ERROR(writer.SetSetting(scope, kNormalize, {}));
    return Format("Let {} inherit its compatibility level", ScopeName(scope));
  };
  WEIR_RETURN_IF_ERROR(Edit(editor, change));
  return old;
}

Reply<std::string> ClearMode(const Editor& editor, const Scope& scope, bool inherit,
                             bool recursive) {
  std::string old;
  const auto change = [&](store::Writer& writer) -> Reply<std::string> {
    WEIR_ASSIGN_OR_RETURN(old, AsNoSubject(GetMode(writer.store(), scope, inherit)));
    WEIR_RETURN_IF_ERROR(writer.SetSetting(scope, kWriteMode, {}));
    if (recursive && scope.subject.empty()) WEIR_RETURN_IF_ERROR(ClearModesWithin(writer, scope));
    return Format("Let {} inherit its mode", ScopeName(scope));
  };
  WEIR_RETURN_IF_ERROR(Edit(editor, change));
  return old;
}

Reply<void> ForgetSettings(store::Writer& writer, const Scope& scope) {
  WEIR_RETURN_IF_ERROR(SetLevel(writer, scope, {}));
  WEIR_RETURN_IF_ERROR(writer.SetSetting(scope, kNormalize, {}));
  return writer.SetSetting(scope, kWriteMode, {});
}

}  // namespace weir::hub::confluent
