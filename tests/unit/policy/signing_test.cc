#include <gmock/gmock.h>

#include <csignal>

#include "base/encodings.h"
#include "base/text.h"
#include "hub/sign.h"
#include "io/file.h"
#include "io/process.h"
#include "policy/signing/ssh_signature.h"
#include "support/results.h"

namespace weir::policy {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using weir::testing::ErrorOf;
using weir::testing::Must;

// Of "message", for "weir". Made in software as a security key would; ssh-keygen judges them too.
constexpr const char* kFromSecurityKeys[] = {
    "U1NIU0lHAAAAAQAAAEoAAAAac2stc3NoLWVkMjU1MTlAb3BlbnNzaC5jb20AAAAgDlnTNXHCjnmCQ5qbeQgRTnBLUm"
    "BaUpyk+V8wHTwpu0wAAAAEc3NoOgAAAAR3ZWlyAAAAAAAAAAZzaGE1MTIAAABnAAAAGnNrLXNzaC1lZDI1NTE5QG9w"
    "ZW5zc2guY29tAAAAQG2BPrBBjvCZn7+nNy6yxOrymhdL3CfcPdvImpMChX2hfz5+iHP4PBkSKBMhvoRKAp82dTTZ+8"
    "alwVCd6V9M9wABAAAABw==",
    "U1NIU0lHAAAAAQAAAH8AAAAic2stZWNkc2Etc2hhMi1uaXN0cDI1NkBvcGVuc3NoLmNvbQAAAAhuaXN0cDI1NgAAAE"
    "EEpwqNYfEpZwR5GL0+kQqo+4aObFdztkxWFCgIvGjZIGwNjNHLEOubN3fhv58S2NZ0yvLI8qspScJW6YOoJFzJAgAA"
    "AARzc2g6AAAABHdlaXIAAAAAAAAABnNoYTUxMgAAAHcAAAAic2stZWNkc2Etc2hhMi1uaXN0cDI1NkBvcGVuc3NoLm"
    "NvbQAAAEgAAAAgYvyQd98AYqO9EzXUxs4zl9Am5WN+RvxS6RSFwBJekMEAAAAgSLMpXKXNMGWyWNFTA8SjbylqSdCX"
    "oDbpD2Gcv8diOgABAAAABw==",
};

std::string Armor(std::string_view bytes) {
  return Format("-----BEGIN SSH SIGNATURE-----\n{}\n-----END SSH SIGNATURE-----\n",
                EncodeBase64(bytes));
}

std::string Dearmor(const std::string& armored) {
  const size_t start = armored.find('\n');
  std::string base64 = armored.substr(start, armored.find("-----END") - start);
  std::erase(base64, '\n');
  return DecodeBase64(base64).value();
}

void ExpectAnyDamageIsRefused(const std::string& armored) {
  const std::string bytes = Dearmor(armored);
  EXPECT_FALSE(VerifySshSignature(armored, "weir", "message\n"));
  EXPECT_FALSE(VerifySshSignature(armored, "git", "message"));
  EXPECT_FALSE(VerifySshSignature(Armor(bytes + '\0'), "weir", "message"));
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
    EXPECT_FALSE(VerifySshSignature(Armor(damaged), "weir", "message")) << at;
    EXPECT_FALSE(VerifySshSignature(Armor(bytes.substr(0, at)), "weir", "message")) << at;
  }
}

class Signing : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "weir-test-XXXXXX";
    folder = mkdtemp(name.data());
    if (!RunProcess({{"ssh-keygen", "-?"}})) GTEST_SKIP() << "ssh-keygen is not installed";
  }
  void TearDown() override { fs::remove_all(folder); }

  static std::string Keygen(std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.begin(), "ssh-keygen");
    const ProcessResult run = Must(RunProcess(
        {.arguments = arguments, .input = input, .environment = {{"SSH_AUTH_SOCK", {}}}}));
    EXPECT_EQ(run.status, 0) << run.errors;
    return run.output;
  }

  std::string NewKey(const std::string& type, const std::string& bits) const {
    unsetenv("SSH_AUTH_SOCK");
    std::string key = folder / (type + " " + bits);
    Keygen({"-q", "-t", type, "-b", bits, "-N", "", "-C", "a comment", "-f", key});
    return key;
  }

  fs::path folder;
};

TEST_F(Signing, AgreesWithSshKeygenOnEveryKindOfKey) {
  const std::pair<const char*, const char*> kinds[] = {
      {"ed25519", "256"}, {"ecdsa", "256"}, {"ecdsa", "384"}, {"ecdsa", "521"}, {"rsa", "2048"}};
  for (const auto& [type, bits] : kinds) {
    SCOPED_TRACE(Format("{} {}", type, bits));
    const std::string file = NewKey(type, bits);
    const SshKey key = Must(ParseSshKey(Must(ReadFile(file + ".pub"))));
    EXPECT_THAT(Keygen({"-l", "-f", file}),
                HasSubstr(Format(" {} {} ", key.fingerprint, key.comment)));
    const std::string signature = Must(hub::SignWithSsh(file, "weir", "message"));
    EXPECT_EQ(Must(VerifySshSignature(signature, "weir", "message")), key);
    ExpectAnyDamageIsRefused(signature);

    std::string with_crlf;
    for (const char c : Keygen({"-Y", "sign", "-f", file, "-n", "weir", "-O", "hashalg=sha256"})) {
      with_crlf += c == '\n' ? "\r\n" : std::string(1, c);
    }
    EXPECT_EQ(Must(VerifySshSignature(with_crlf, "weir", "")), key);
  }
}

TEST_F(Signing, SignsWithAPassphraseOrThroughAnAgent) {
  const std::string file = NewKey("ed25519", "256");
  Keygen({"-q", "-p", "-P", "", "-N", "open sesame", "-f", file});
  Must(WriteFileAtomically(folder / "ask", "#!/bin/sh\necho open sesame\n"));
  fs::permissions(folder / "ask", fs::perms::owner_all);
  setenv("SSH_ASKPASS", (folder / "ask").c_str(), 1);
  setenv("SSH_ASKPASS_REQUIRE", "force", 1);
  EXPECT_EQ(ErrorOf(hub::SignWithSsh(file, "weir", "m")), "(no error)");

  const std::string said = Must(RunProcess({{"ssh-agent", "-s", "-a", folder / "agent"}})).output;
  const int agent = std::stoi(said.substr(said.find("_PID=") + 5));
  setenv("SSH_AUTH_SOCK", (folder / "agent").c_str(), 1);
  EXPECT_TRUE(RunProcess({{"ssh-add", file}}));
  fs::remove(file);
  EXPECT_EQ(ErrorOf(hub::SignWithSsh(file + ".pub", "weir", "m")), "(no error)");
  kill(agent, SIGTERM);
}

TEST_F(Signing, VerifiesSecurityKeys) {
  for (const char* base64 : kFromSecurityKeys) {
    const std::string signature = Armor(DecodeBase64(base64).value());
    const SshKey key = Must(VerifySshSignature(signature, "weir", "message"));
    Must(WriteFileAtomically(folder / "sig", signature));
    EXPECT_THAT(Keygen({"-Y", "check-novalidate", "-n", "weir", "-s", folder / "sig"}, "message"),
                HasSubstr("-SK key " + key.fingerprint));
    EXPECT_EQ(Must(ParseSshKey(key.type + " " + EncodeBase64(key.blob))), key);
    ExpectAnyDamageIsRefused(signature);
  }
}

TEST_F(Signing, SaysWhatIsWrongWithAKey) {
  const std::string file = NewKey("ed25519", "256");
  const std::string line = Must(ReadFile(file + ".pub"));
  EXPECT_EQ(ErrorOf(ParseSshKey(Must(ReadFile(file)))),
            "this is a private key; give its .pub file");
  EXPECT_THAT(ErrorOf(ParseSshKey("cert-authority " + line)), HasSubstr("without options"));
  EXPECT_FALSE(ParseSshKey("ssh-rsa" + line.substr(line.find(' '))));
  EXPECT_FALSE(ParseSshKey(line.substr(0, 60)));
  EXPECT_FALSE(ParseSshKey(""));
  Keygen({"-q", "-s", file, "-I", "me", file + ".pub"});
  EXPECT_THAT(ErrorOf(ParseSshKey(Must(ReadFile(file + "-cert.pub")))), HasSubstr("certificate"));

  EXPECT_THAT(ErrorOf(hub::SignWithSsh(NewKey("rsa", "1024"), "weir", "m")), HasSubstr("not 1024"));
  EXPECT_THAT(ErrorOf(hub::SignWithSsh(folder / "none", "weir", "m")), HasSubstr("no such key"));
  Must(WriteFileAtomically(folder / "junk", "junk"));
  EXPECT_THAT(ErrorOf(hub::SignWithSsh(folder / "junk", "weir", "m")), HasSubstr("could not sign"));
}

}  // namespace
}  // namespace weir::policy
