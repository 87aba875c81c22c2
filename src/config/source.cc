#include "config/source.h"

#include "base/text.h"
#include "config/variables.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 11> kKeysOfEverySource = {
    "name",           "type",     "context",  "include",      "exclude",    "caFile",
    "timeoutSeconds", "attempts", "schedule", "fullSchedule", "eventSecret"};
constexpr std::array<std::string_view, 2> kOnChange = {"commit", "alert"};

Result<const SourceType*> ReadSourceType(const Json& entry) {
  if (const SourceType* type = FindSourceType(entry["type"].text())) return type;
  std::vector<std::string> names;
  for (const SourceType& type : SourceTypes()) names.emplace_back(type.name);
  if (entry["type"].is_null()) return InvalidAt(entry, "'type' is missing: {}", Join(names, ", "));
  const std::string hint =
      DidYouMean(entry["type"].text(), std::vector<std::string_view>(names.begin(), names.end()));
  return InvalidAt(entry["type"], "'type' must be one of {}{}", Join(names, ", "), hint);
}

// A user's name may stand in a URL, and a password only as a variable.
bool HoldsPassword(std::string_view url) {
  const size_t start = url.contains("://") ? url.find("://") + 3 : 0;
  const size_t at = url.rfind('@');
  const size_t colon = url.find(':', start);
  if (at != url.npos && colon < at && !url.substr(colon + 1).starts_with("${")) return true;
  const std::string lower = ToLower(url);
  const size_t key = lower.find("password=");
  return key != lower.npos && !lower.substr(key).starts_with("password=${");
}

Result<std::string> ReadSourceValue(const Section& section, const SourceKey& key) {
  using Kind = SourceKey::Kind;
  if (key.required) WEIR_RETURN_IF_ERROR(section.RequiredText(key.name));
  if (key.kind == Kind::kSecret) return SecretVariable(section, key.name);
  if (key.kind == Kind::kCount) {
    WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> count, section.Count(key.name, 1));
    return count ? std::to_string(*count) : "";
  }
  if (key.kind == Kind::kFlag) {
    WEIR_ASSIGN_OR_RETURN(const std::optional<bool> flag, section.Flag(key.name));
    return flag ? Json(*flag).text() : "";
  }
  WEIR_ASSIGN_OR_RETURN(std::string text, TextWithVariables(section, key.name));
  if (key.kind == Kind::kUrl && HoldsPassword(text)) {
    return InvalidAt(section.tree()[key.name],
                     "'{}' holds a password; give it as a setting of its own, with ${{NAME}}",
                     key.name);
  }
  return text;
}

Result<ConnectorSettings> ReadConnectorSettings(const Section& section, const SourceType& type) {
  ConnectorSettings settings{.type = &type};
  for (const SourceKey& key : type.keys) {
    WEIR_ASSIGN_OR_RETURN(std::string value, ReadSourceValue(section, key));
    if (!value.empty()) settings.values.emplace(key.name, std::move(value));
  }
  WEIR_ASSIGN_OR_RETURN(settings.ca_file, TextWithVariables(section, "caFile"));
  WEIR_RETURN_IF_ERROR(section.UpTo("timeoutSeconds", 3600, settings.timeout_seconds));
  WEIR_RETURN_IF_ERROR(section.UpTo("attempts", 10, settings.attempts));
  WEIR_ASSIGN_OR_RETURN(settings.context, section.Text("context"));
  if (const Status named = CheckContextName(settings.context); section.Has("context") && !named) {
    return InvalidAt(section.tree()["context"], "{}", named.error().message);
  }
  if (settings.context == "default") {
    return InvalidAt(section.tree()["context"], "the context 'default' is Kafka's");
  }
  return settings;
}

Result<std::optional<Cron>> ReadSchedule(const Section& section, std::string_view key) {
  if (!section.Has(key)) return std::nullopt;
  const Result<Cron> cron = section.Text(key).and_then(Cron::Parse);
  if (!cron) return InvalidAt(section.tree()[key], "'{}': {}", key, cron.error().message);
  return *cron;
}

Result<Watch> ReadWatch(const Section& section) {
  Watch watch;
  WEIR_ASSIGN_OR_RETURN(watch.incremental, ReadSchedule(section, "schedule"));
  WEIR_ASSIGN_OR_RETURN(watch.full, ReadSchedule(section, "fullSchedule"));
  WEIR_ASSIGN_OR_RETURN(watch.event_secret, SecretVariable(section, "eventSecret"));
  WEIR_ASSIGN_OR_RETURN(const auto on_change, section.Choice("onChange", kOnChange));
  watch.commits = on_change.value_or(0) == 0;
  return watch;
}

}  // namespace

const SourceType& Source::type() const {
  return connector() != nullptr ? *connector()->type : *FindSourceType(kRegistrySource);
}

std::string Source::context() const {
  const std::string& own = std::visit([](const auto& of) -> auto& { return of.context; }, settings);
  if (!own.empty()) return own;
  return std::string(connector() != nullptr ? type().platform : "default");
}

// It must not look like a path or a URL, which `weir import` takes in the same place.
Result<std::string> ReadEntryName(const Section& section) {
  constexpr std::string_view kCharacters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  WEIR_ASSIGN_OR_RETURN(std::string name, section.RequiredText("name"));
  if (name.find_first_not_of(kCharacters) == name.npos) return name;
  return InvalidAt(section.tree()["name"], "a name is ASCII letters, digits, '_' and '-'");
}

Result<Source> ParseSource(const Json& entry) {
  if (!entry.is_object()) return InvalidAt(entry, "a source is a mapping with 'name' and 'type'");
  WEIR_ASSIGN_OR_RETURN(const SourceType* type, ReadSourceType(entry));
  const bool is_registry = type->name == kRegistrySource;
  std::vector<std::string_view> keys(kKeysOfEverySource.begin(), kKeysOfEverySource.end());
  keys.emplace_back("onChange");
  for (const SourceKey& key : type->keys) keys.push_back(key.name);
  if (is_registry) keys.emplace_back("headers");
  WEIR_ASSIGN_OR_RETURN(const Section section, Section::WithKeys(entry, keys));

  Source source;
  WEIR_ASSIGN_OR_RETURN(source.name, ReadEntryName(section));
  if (is_registry) {
    WEIR_ASSIGN_OR_RETURN(source.settings, ReadRegistrySettings(section));
  } else {
    WEIR_ASSIGN_OR_RETURN(source.settings, ReadConnectorSettings(section, *type));
  }
  WEIR_ASSIGN_OR_RETURN(source.include, section.Texts("include"));
  WEIR_ASSIGN_OR_RETURN(source.exclude, section.Texts("exclude"));
  WEIR_ASSIGN_OR_RETURN(source.watch, ReadWatch(section));
  return source;
}

}  // namespace weir
