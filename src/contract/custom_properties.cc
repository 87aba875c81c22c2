#include "contract/custom_properties.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "contract/fields.h"

namespace weir {
namespace {

using fields::kOurs;

constexpr std::array<std::string_view, 5> kCustomPropertyKeys = {"property", "value", "id",
                                                                 "description", "vendor"};

bool IsAnotherVendors(const Json& entry) {
  const std::string& vendor = entry["vendor"].text();
  return !vendor.empty() && !EqualsIgnoringCase(vendor, "weir");
}

std::optional<std::string_view> IntendedName(std::string_view name, const Json& value) {
  const Json& method =
      value.is_string() && ToLower(name).starts_with("protect") ? value : value["method"];
  if (std::ranges::contains(kMethodNames, ToLower(method.text()))) return "protect";
  return fields::OursLike(name);
}

Status RefuseStrayIn(const Json& value, std::string_view part) {
  for (const Json& entry : value["customProperties"].items()) {
    const std::string& name = entry["property"].text();
    const auto intended = IntendedName(name, entry["value"]);
    // None of ours is a flag, as a server's `protected` would be.
    if (!intended || IsAnotherVendors(entry) || entry["value"].is_bool()) continue;
    return InvalidAt(entry, "the custom property '{}' has no effect under '{}'; {} '{}' on {}",
                     name, part, name == *intended ? "put" : "if you mean it, put", *intended,
                     *intended == "protect" ? "a property" : "the contract or an object");
  }
  for (const Json& item : value.items()) WEIR_RETURN_IF_ERROR(RefuseStrayIn(item, part));
  for (const Json::Member& member : value.members()) {
    if (member.key != "customProperties") WEIR_RETURN_IF_ERROR(RefuseStrayIn(member.value, part));
  }
  return {};
}

Result<Threshold> ReadMaxFailed(const Json& value) {
  WEIR_ASSIGN_OR_RETURN(const Number percent, fields::Decimal(value, "maxFailedPercent"));
  if (percent < Number(0) || percent > Number(100)) {
    return InvalidAt(value, "maxFailedPercent must be from 0 to 100");
  }
  return Threshold::Read(Json::Object({{"mustBeLessOrEqualTo", value}}), /*percent=*/true);
}

Status ReadOurs(const std::string& name, const Json& entry, Holder holder, CustomProperties& out) {
  const Json& value = entry["value"];
  if (value.is_null()) return InvalidAt(entry, "the custom property '{}' needs a value", name);
  if (name == "onFail") {
    WEIR_ASSIGN_OR_RETURN(const size_t action, fields::Choice(value, name, kActionNames));
    out.on_fail = static_cast<Action>(action);
  } else if (name == "protect") {
    if (holder != Holder::kProperty) return InvalidAt(entry, "protect belongs on a property");
    WEIR_ASSIGN_OR_RETURN(out.protection, ReadProtection(value));
  } else {
    if (holder != Holder::kContractOrObject) {
      return InvalidAt(entry, "maxFailedPercent belongs on the contract or on an object");
    }
    WEIR_ASSIGN_OR_RETURN(out.max_failed, ReadMaxFailed(value));
  }
  return {};
}

}  // namespace

Result<CustomProperties> ReadCustomProperties(const Json& mapping, Holder holder) {
  CustomProperties custom;
  std::set<std::string> seen;
  WEIR_ASSIGN_OR_RETURN(const auto entries, fields::List(mapping, "customProperties"));
  for (const Json& entry : entries) {
    WEIR_RETURN_IF_ERROR(fields::AllowOnly(entry, "a custom property", {kCustomPropertyKeys}));
    WEIR_ASSIGN_OR_RETURN(const std::string name,
                          fields::RequiredText(entry, "property", "a custom property"));
    const Json& value = entry["value"];
    if (std::ranges::contains(kOurs, name)) {
      if (!seen.insert(name).second) return InvalidAt(entry, "{} is given twice", name);
      WEIR_RETURN_IF_ERROR(ReadOurs(name, entry, holder, custom));
    } else if (IsAnotherVendors(entry)) {
      continue;
    } else if (const auto intended = IntendedName(name, value)) {
      return InvalidAt(entry, "unknown custom property '{}'; did you mean '{}'?", name, *intended);
    } else if (holder == Holder::kProperty && (name == "precision" || name == "scale")) {
      // Other tools also use these words, as in `scale: logarithmic`.
      const Result<int> count = fields::Count(value, name);
      if (count) (name == "scale" ? custom.scale : custom.precision) = *count;
    }
  }
  return custom;
}

Status RefuseStrayProperties(const Json& mapping, std::initializer_list<std::string_view> read) {
  for (const auto& [key, value] : mapping.members()) {
    if (key == "customProperties" || std::ranges::contains(read, key)) continue;
    WEIR_RETURN_IF_ERROR(RefuseStrayIn(value, key));
  }
  return {};
}

}  // namespace weir
