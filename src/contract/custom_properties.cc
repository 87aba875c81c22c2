#include "contract/custom_properties.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "contract/fields.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 3> kOurs = {"onFail", "maxFailedPercent", "protect"};
constexpr std::array<std::string_view, 5> kCustomPropertyKeys = {"property", "value", "id",
                                                                 "description", "vendor"};

std::optional<std::string_view> IntendedName(std::string_view name, const Json& value) {
  if (std::ranges::contains(kMethodNames, value["method"].text())) return "protect";
  constexpr std::array kWordsInTheirOwnRight = {"project", "projects", "product"};
  if (std::ranges::contains(kWordsInTheirOwnRight, ToLower(name))) return std::nullopt;
  return Closest(name, kOurs);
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
    const std::string& vendor = entry["vendor"].text();
    if (std::ranges::contains(kOurs, name)) {
      if (!seen.insert(name).second) return InvalidAt(entry, "{} is given twice", name);
      WEIR_RETURN_IF_ERROR(ReadOurs(name, entry, holder, custom));
    } else if (!vendor.empty() && !EqualsIgnoringCase(vendor, "weir")) {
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

}  // namespace weir
