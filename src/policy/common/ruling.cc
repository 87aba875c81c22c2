#include "policy/common/ruling.h"

#include <algorithm>

namespace weir::policy {

std::string_view SeverityName(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

size_t Ruling::Count(Severity severity) const {
  return std::ranges::count_if(objections, [severity](const Objection& objection) {
    return objection.severity == severity && objection.exemption.empty();
  });
}

}  // namespace weir::policy
