#include "cli/token_commands.h"

#include <algorithm>
#include <cstdio>

#include "cli/output.h"
#include "hub/generate_key.h"
#include "hub/tokenize.h"

namespace weir::cli {
namespace {

Option MethodOption(std::string help) {
  return {.name = "--method",
          .help = std::move(help),
          .choices = {kMethodNames.begin(), kMethodNames.end()},
          .default_value = "ff1"};
}

Result<Outcome> RunKeygen(const Arguments& arguments) {
  const auto* method = std::ranges::find(kMethodNames, arguments.Value("--method"));
  const auto name = arguments.Has("--key") ? std::optional(arguments.Value("--key")) : std::nullopt;
  WEIR_ASSIGN_OR_RETURN(hub::GeneratedKey key,
                        hub::GenerateKey(static_cast<Method>(method - kMethodNames.begin()), name));
  if (key.file) {
    Print(Format("Wrote the key '{}' to {}\n", *name, key.file->native()));
    return Outcome::kFine;
  }
  if (name) Warn(Format("WEIR_KEYS is not set, so no file is written; use {}", KeyVariable(*name)));
  Print(key.hex);
  Print("\n");
  Wipe(key.hex);
  return Outcome::kFine;
}

// The options as a contract's `protect` would give them.
Result<Json> ToProtect(const Arguments& arguments) {
  constexpr std::pair<const char*, const char*> kOptions[] = {
      {"--method", "method"},        {"--key", "key"},
      {"--alphabet", "alphabet"},    {"--tweak", "tweak"},
      {"--keep-first", "keepFirst"}, {"--keep-last", "keepLast"}};
  if (!arguments.Has("--key") && arguments.Value("--method") != "mask") {
    return Invalid("{} needs --key NAME", arguments.Value("--method"));
  }
  Json protect = Json::Object();
  for (const auto& [flag, option] : kOptions) {
    if (arguments.Has(flag)) protect.Add(option, arguments.Value(flag));
  }
  return protect;
}

Result<std::string> ReadStandardInput() {
  std::string input;
  std::array<char, 1 << 16> buffer{};
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), stdin)) {
    input.append(buffer.data(), size);
  }
  if (std::ferror(stdin) != 0) return Fail(ErrorKind::kIo, "could not read standard input");
  return input;
}

template <CipherDirection kDirection>
Result<Outcome> RunLines(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const Json protect, ToProtect(arguments));
  WEIR_ASSIGN_OR_RETURN(auto tokenizer, hub::LineTokenizer::Make(protect, kDirection));
  WEIR_ASSIGN_OR_RETURN(const std::string input, ReadStandardInput());
  WEIR_ASSIGN_OR_RETURN(const hub::Lines lines, In("standard input", tokenizer.Run(input)));
  for (const size_t line : lines.broken) Warn(Format("line {}: its value spans lines", line));
  Print(lines.text);
  return Outcome::kFine;
}

std::vector<Option> LineOptions(std::string method_help) {
  return {
      MethodOption(std::move(method_help)),
      {.name = "--key", .help = "The key's name: pii is in WEIR_SECRET_KEY_PII or $WEIR_KEYS/pii"},
      {.name = "--alphabet", .help = "ff1: digits (the default), alphanumeric, or the characters"},
      {.name = "--tweak", .help = "ff1: text that gives other tokens under the same key"},
      {.name = "--keep-first",
       .help = "ff1 and mask: how many characters stay clear at the start",
       .kind = Option::Kind::kCount},
      {.name = "--keep-last", .help = "Likewise, at the end", .kind = Option::Kind::kCount},
  };
}

}  // namespace

Command KeygenCommand() {
  return {.name = "keygen",
          .summary = "Make a random key: print it, or save it in the folder WEIR_KEYS",
          .example = "WEIR_KEYS=~/.weir-keys weir keygen --key pii",
          .options = {MethodOption("What the key is for, which decides its size"),
                      {.name = "--key", .help = "The name to save it under"}},
          .run = RunKeygen};
}

Command TokenizeCommand() {
  return {.name = "tokenize",
          .summary = "Print the token of each line of standard input",
          .example = "echo 123-45-6789 | weir tokenize --key pii",
          .options = LineOptions("As in the contract, like the options below"),
          .run = RunLines<CipherDirection::kEncrypt>};
}

Command DetokenizeCommand() {
  return {.name = "detokenize",
          .summary = "Print the value of each token on standard input",
          .example = "weir detokenize --key pii < tokens.txt",
          .options = LineOptions("ff1 or siv; the others are one-way"),
          .run = RunLines<CipherDirection::kDecrypt>};
}

}  // namespace weir::cli
