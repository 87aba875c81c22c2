// Results go to standard output, and warnings to standard error.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "cli/command.h"

namespace weir::cli {

// --format text|json|yaml
Option FormatOption();
bool WantsText(const Arguments& arguments);
// As JSON or YAML, by --format.
void PrintReport(const Arguments& arguments, const Json& report);

void Print(std::string_view text);

// Aligned columns, a line for each row. Control characters in cells are escaped.
std::string Table(const std::vector<std::vector<std::string>>& rows);

void Warn(std::string_view message);
// A line for each: "weir: warning: orders.avsc: a.b: detail".
void Warn(std::string_view source, std::span<const Finding> findings);

}  // namespace weir::cli
