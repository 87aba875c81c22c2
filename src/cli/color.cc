#include "cli/color.h"

#include <unistd.h>

#include <array>
#include <cstdlib>

namespace weir::cli {
namespace {

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool WantsColor(std::string_view choice) {
  if (choice != "auto") return choice == "always";
  return isatty(STDOUT_FILENO) == 1 && Variable("NO_COLOR").empty() && Variable("TERM") != "dumb";
}

}  // namespace

Option ColorOption() {
  return {.name = "--color",
          .help = "When to colour text; auto does on a terminal, unless NO_COLOR is set",
          .choices = {"auto", "always", "never"},
          .default_value = "auto"};
}

Painter::Painter(const Arguments& arguments) : enabled_(WantsColor(arguments.Value("--color"))) {}

std::string Painter::operator()(Color color, std::string_view text) const {
  // In the order of Color.
  constexpr std::array kCodes = {0, 1, 31, 33, 32};
  if (!enabled_ || color == Color::kPlain) return std::string(text);
  return Format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(color)], text);
}

}  // namespace weir::cli
