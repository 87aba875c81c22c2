// Completion scripts, written from the commands' own descriptions.
#include <ranges>

#include "base/text.h"
#include "cli/output.h"
#include "cli/setup_commands.h"

namespace weir::cli {
namespace {

// "-o" and "--output"; nothing for a positional one.
std::vector<std::string> SpellingsOf(const Option& option) {
  std::vector<std::string> names;
  for (const auto name : std::views::split(option.name, ',')) {
    if (name.front() == '-') names.emplace_back(name.begin(), name.end());
  }
  return names;
}

// The commands directly beneath `parent`, which is empty for the top.
std::vector<std::string> CommandsBeneath(const std::vector<Command>& commands,
                                         const std::string& parent) {
  const std::string start = parent.empty() ? "" : parent + ' ';
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name.starts_with(start) && command.name.find(' ', start.size()) == start.npos) {
      names.push_back(command.name.substr(start.size()));
    }
  }
  return names;
}

std::string BashCase(const std::vector<Command>& commands, const Command& command) {
  std::vector<std::string> flags = {"--help"};
  std::vector<std::string> words = CommandsBeneath(commands, command.name);
  std::string values;
  for (const Option& option : command.options) {
    const std::vector<std::string> names = SpellingsOf(option);
    flags.insert(flags.end(), names.begin(), names.end());
    if (names.empty()) {
      words.insert(words.end(), option.choices.begin(), option.choices.end());
    } else if (option.kind != Option::Kind::kFlag) {
      values +=
          Format("        {}) words='{}' ;;\n", Join(names, " | "), Join(option.choices, " "));
    }
  }
  return Format(
      "    '{} '*)\n      flags='{}' words='{}'\n      case $previous in\n{}      esac ;;\n",
      command.name, Join(flags, " "), Join(words, " "), values);
}

// With no word to offer, the shell offers files.
std::string BashScript(const std::vector<Command>& commands) {
  std::string cases;
  for (const Command& command : commands | std::views::reverse)
    cases += BashCase(commands, command);
  return Format(R"(_weir() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} flags words
  case "${{COMP_WORDS[*]:1:$((COMP_CWORD - 1))}} " in
{}    *) flags='--help --version' words='{}' ;;
  esac
  [[ $current == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _weir weir
)",
                cases, Join(CommandsBeneath(commands, ""), " "));
}

std::string FishQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' || c == '\\' ? "\\" : "") += c;
  return quoted + '\'';
}

std::string FishScript(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    const size_t space = command.name.find(' ');
    const std::string own = command.name.substr(space + 1);
    const std::string before = space == std::string::npos
                                   ? "__fish_use_subcommand"
                                   : "__fish_seen_subcommand_from " + command.name.substr(0, space);
    script += Format("complete -c weir -n '{}' -f -a {} -d {}\n", before, own,
                     FishQuoted(command.summary));
    for (const Option& option : command.options) {
      std::string how;
      for (const std::string& name : SpellingsOf(option)) {
        how += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!how.empty() && option.kind != Option::Kind::kFlag) how += " -r";
      if (!option.choices.empty()) how += Format(" -f -a '{}'", Join(option.choices, " "));
      if (how.empty()) continue;
      script += Format("complete -c weir -n '__fish_seen_subcommand_from {}'{} -d {}\n", own, how,
                       FishQuoted(option.help));
    }
  }
  return script;
}

Result<Outcome> RunCompletion(const Arguments& arguments) {
  const std::string shell = arguments.Value("SHELL");
  if (shell == "zsh") Print("autoload -U +X bashcompinit && bashcompinit\n");
  Print(shell == "fish" ? FishScript(AllCommands()) : BashScript(AllCommands()));
  return Outcome::kFine;
}

}  // namespace

Command CompletionCommand() {
  return {.name = "completion",
          .summary = "Print the script that makes a shell complete weir's commands and options",
          .example = "source <(weir completion bash)",
          .options = {{.name = "SHELL", .required = true, .choices = {"bash", "zsh", "fish"}}},
          .run = RunCompletion};
}

}  // namespace weir::cli
