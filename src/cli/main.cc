#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>

#include "cli/command.h"

namespace weir::cli {
namespace {

constexpr int kCouldNotRun = 2;

std::string LastName(const Option& option) { return option.name.substr(option.name.find(',') + 1); }

std::string CheckCount(const std::string& text) {
  const bool digits = text.find_first_not_of("0123456789") == std::string::npos;
  return digits && !text.empty() && text.size() <= 9 ? "" : "'" + text + "' is not a whole number";
}

void Declare(const Option& option, CLI::App& app) {
  if (option.kind == Option::Kind::kFlag) {
    app.add_flag(option.name, option.help);
    return;
  }
  CLI::Option* declared = app.add_option(option.name, option.help)->required(option.required);
  declared->default_str(option.default_value);
  if (option.kind == Option::Kind::kCount) declared->type_name("N")->check(CheckCount);
  if (option.kind == Option::Kind::kRepeated) {
    declared->take_all()->allow_extra_args(!option.name.starts_with('-'));
  }
  if (!option.choices.empty()) declared->transform(CLI::IsMember(option.choices, CLI::ignore_case));
}

Arguments Collect(const Command& command, const CLI::App& app) {
  Arguments arguments;
  for (const Option& option : command.options) {
    if (const CLI::Option* given = app.get_option(LastName(option)); !given->empty()) {
      arguments.Set(LastName(option), given->results());
    } else if (!option.default_value.empty()) {
      arguments.Set(LastName(option), {option.default_value});
    }
  }
  return arguments;
}

int CouldNotRun(std::string_view why) {
  std::cerr << "weir: " << why << '\n';
  return kCouldNotRun;
}

int Run(int argc, char** argv) {
  CLI::App app("Weir keeps schemas in Git and enforces their contracts on Delta tables.", "weir");
  app.set_version_flag("--version", "weir " WEIR_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = AllCommands();
  std::vector<CLI::App*> parsers;
  for (const Command& command : commands) {
    // "graph export" is beneath "graph", which comes before it and runs nothing itself.
    const size_t space = command.name.find(' ');
    CLI::App* parent =
        space == std::string::npos ? &app : app.get_subcommand(command.name.substr(0, space));
    CLI::App* subcommand = parent->add_subcommand(command.name.substr(space + 1), command.summary);
    if (command.run == nullptr) subcommand->require_subcommand(0, 1);
    parsers.push_back(subcommand);
    subcommand->footer("Example: " + command.example);
    for (const Option& option : command.options) Declare(option, *subcommand);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return CouldNotRun(std::string(error.what()) + " (see --help)");
  }
  for (size_t i = 0; i < commands.size(); ++i) {
    if (!parsers[i]->parsed() || commands[i].run == nullptr) continue;
    const Result<Outcome> outcome = commands[i].run(Collect(commands[i], *parsers[i]));
    if (!outcome) return CouldNotRun(outcome.error().message);
    if (!std::cout.flush()) return CouldNotRun("could not write to standard output");
    return static_cast<int>(*outcome);
  }
  std::cerr << app.help();
  return kCouldNotRun;
}

}  // namespace
}  // namespace weir::cli

int main(int argc, char** argv) {
  try {
    return weir::cli::Run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir: %s\n", error.what());
    return weir::cli::kCouldNotRun;
  }
}
