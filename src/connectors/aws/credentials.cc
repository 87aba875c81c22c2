#include "connectors/aws/credentials.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "base/text.h"
#include "io/file.h"

namespace weir::connectors::aws {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// `key_id` and `secret` are what their place calls those two.
Result<Credentials> Checked(Credentials given, std::string_view key_id, std::string_view secret) {
  if (given.key_id.empty() || given.secret.empty()) {
    return Invalid("{} and {} are both needed", key_id, secret);
  }
  for (std::string* part : {&given.key_id, &given.secret, &given.session_token}) {
    *part = std::string(Trim(*part));
    if (!std::ranges::all_of(*part, [](char c) { return c > ' ' && c <= '~'; })) {
      return Invalid("an AWS credential holds a space, or a character that is not ASCII");
    }
  }
  return given;
}

Credentials ProfileIn(std::string_view text, std::string_view profile) {
  Credentials found;
  bool is_inside = false;
  for (const auto each : std::views::split(text, '\n')) {
    const std::string_view line = Trim(std::string_view(each));
    if (line.starts_with('[')) is_inside = Trim(line.substr(1, line.find(']') - 1)) == profile;
    const size_t equals = line.find('=');
    if (!is_inside || equals == line.npos) continue;
    const std::string key = ToLower(Trim(line.substr(0, equals)));
    const std::string_view value = Trim(line.substr(equals + 1));
    if (key == "aws_access_key_id") found.key_id = value;
    if (key == "aws_secret_access_key") found.secret = value;
    if (key == "aws_session_token") found.session_token = value;
  }
  return found;
}

Result<Credentials> FromSharedFile(std::string profile) {
  if (profile.empty()) profile = Variable("AWS_PROFILE");
  if (profile.empty()) profile = "default";
  std::string file = Variable("AWS_SHARED_CREDENTIALS_FILE");
  if (file.empty()) file = "~/.aws/credentials";
  if (file.starts_with("~/")) file.replace(0, 1, Variable("HOME"));

  const Result<std::string> bytes = ReadFile(file);
  if (!bytes && bytes.error().kind != ErrorKind::kNotFound) return std::unexpected(bytes.error());
  WEIR_ASSIGN_OR_RETURN(const std::string text, In(file, DecodeText(bytes.value_or(""))));
  Credentials found = ProfileIn(text, profile);
  if (found == Credentials()) {
    return Invalid(
        "no AWS credentials: set 'accessKeyId' and 'secretAccessKey', or AWS_ACCESS_KEY_ID and "
        "AWS_SECRET_ACCESS_KEY, or put keys under [{}] in {}",
        profile, file);
  }
  return In(Format("{}, [{}]", file, profile),
            Checked(std::move(found), "aws_access_key_id", "aws_secret_access_key"));
}

}  // namespace

Result<Credentials> FindCredentials(const Access& access) {
  Credentials given{access.Value("accessKeyId"), access.Value("secretAccessKey"),
                    access.Value("sessionToken")};
  const std::string profile = access.Value("profile");
  if (given != Credentials() || access.options.is_untrusted) {
    if (!profile.empty()) {
      return Invalid("'profile' can be set only in Git, and only in place of keys");
    }
    return Checked(std::move(given), "'accessKeyId'", "'secretAccessKey'");
  }
  given = {Variable("AWS_ACCESS_KEY_ID"), Variable("AWS_SECRET_ACCESS_KEY"),
           Variable("AWS_SESSION_TOKEN")};
  if (!profile.empty() || given.key_id.empty()) return FromSharedFile(profile);
  return Checked(std::move(given), "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY");
}

}  // namespace weir::connectors::aws
