#include "cli/output.h"

#include <algorithm>
#include <iostream>
#include <span>

#include "base/text.h"
#include "base/yaml.h"

namespace weir::cli {
namespace {

// Names come from files: they must not break a line or steer the terminal.
std::string Printable(std::string_view text) {
  std::string shown;
  for (char c : text) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      shown += "\\x" + ToHex({&c, 1});
    } else {
      shown += c;
    }
  }
  return shown;
}

size_t CodePoints(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace

Option FormatOption() {
  return {.name = "--format",
          .help = "How to print the result",
          .choices = {"text", "json", "yaml"},
          .default_value = "text"};
}

bool WantsText(const Arguments& arguments) { return arguments.Value("--format") == "text"; }

void PrintReport(const Arguments& arguments, const Json& report) {
  Print(arguments.Value("--format") == "yaml" ? ToYaml(report) : ToPrettyJson(report));
}

void Print(std::string_view text) { std::cout << text; }

std::string Table(const std::vector<std::vector<std::string>>& rows) {
  // A longer cell pushes only its own row out of line.
  constexpr size_t kWidestColumn = 72;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t width = CodePoints(Printable(row[i]));
      if (width <= kWidestColumn) widths[i] = std::max(widths[i], width);
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      line.append(cell).append(2 + widths[i] - std::min(widths[i], CodePoints(cell)), ' ');
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

void Warn(std::string_view message) { std::cerr << "weir: warning: " + Printable(message) + "\n"; }

void Warn(std::string_view source, std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    Warn(Format("{}: {}{}{}", source, finding.path, finding.path.empty() ? "" : ": ",
                finding.detail));
  }
}

}  // namespace weir::cli
