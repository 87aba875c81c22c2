#include "hub/sign.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "io/file.h"
#include "io/process.h"
#include "policy/signing/ssh_signature.h"

namespace weir::hub {
namespace {

namespace fs = std::filesystem;

// ssh-keygen's complaint on one line, without its progress and its banners.
std::string Complaint(const ProcessResult& run) {
  std::vector<std::string> lines;
  for (const auto part : std::views::split(run.errors, '\n')) {
    const std::string_view line = Trim(std::string_view(part));
    if (line.empty() || line.starts_with("Signing file") || line.starts_with('@')) continue;
    lines.emplace_back(line);
  }
  return lines.empty() ? Format("exit status {}", run.status) : Join(lines, " ");
}

// The message goes through a file: on standard input it would keep ssh-keygen from asking for a
// passphrase at the terminal.
Result<std::string> SignIn(const fs::path& folder, const fs::path& key, std::string_view name_space,
                           std::string_view message) {
  const fs::path file = folder / "message";
  WEIR_RETURN_IF_ERROR(WriteFileAtomically(file, message));
  WEIR_ASSIGN_OR_RETURN(const ProcessResult run,
                        RunProcess({.arguments = {"ssh-keygen", "-Y", "sign", "-f", key.string(),
                                                  "-n", std::string(name_space), file.string()},
                                    .shares_input = true}));
  if (run.status != 0) return Fail(ErrorKind::kIo, "ssh-keygen could not sign: {}", Complaint(run));
  WEIR_ASSIGN_OR_RETURN(std::string signature, ReadFile(folder / "message.sig"));
  // Better to learn now than at the gate that the key is of a kind that it refuses.
  WEIR_RETURN_IF_ERROR(
      In(key.string(), policy::VerifySshSignature(signature, name_space, message)));
  return signature;
}

}  // namespace

Result<std::string> SignWithSsh(const fs::path& key, std::string_view name_space,
                                std::string_view message) {
  std::error_code failure;
  if (!exists(key, failure))
    return Fail(ErrorKind::kNotFound, "{}: no such key file", key.string());
  std::string folder = fs::temp_directory_path(failure) / "weir-sign-XXXXXX";
  if (failure || mkdtemp(folder.data()) == nullptr) {
    return Fail(ErrorKind::kIo, "no temporary folder can be made; set TMPDIR");
  }
  Result<std::string> signature = SignIn(folder, key, name_space, message);
  fs::remove_all(folder, failure);
  return signature;
}

}  // namespace weir::hub
