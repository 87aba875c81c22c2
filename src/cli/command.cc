#include "cli/command.h"

namespace weir::cli {

void Arguments::Set(std::string name, std::vector<std::string> values) {
  values_.insert_or_assign(std::move(name), std::move(values));
}

bool Arguments::Has(std::string_view name) const { return values_.contains(name); }

std::string Arguments::Value(std::string_view name) const {
  const std::vector<std::string> values = Values(name);
  return values.empty() ? "" : values.back();
}

std::optional<int64_t> Arguments::Count(std::string_view name) const {
  return Has(name) ? std::optional<int64_t>(std::stoll(Value(name))) : std::nullopt;
}

std::vector<std::string> Arguments::Values(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

}  // namespace weir::cli
