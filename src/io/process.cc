#include "io/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace weir {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::unexpected<Error> SystemError(int code) {
  return Fail(ErrorKind::kIo, "{}", std::generic_category().message(code));
}

// Its ends close on exec, so that the child of another thread cannot hold one open.
class Pipe {
 public:
  enum End { kRead, kWrite };

  Pipe() = default;
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    Close(kRead);
    Close(kWrite);
  }

  // Our own end never blocks.
  Status Open(End ours) {
    if (pipe2(ends_.data(), O_CLOEXEC) == 0 && fcntl(ends_[ours], F_SETFL, O_NONBLOCK) == 0)
      return {};
    return SystemError(errno);
  }

  int operator[](End end) const { return ends_[end]; }
  void Close(End end) {
    if (ends_[end] >= 0) close(std::exchange(ends_[end], -1));
  }

  // Appends what is there now, until `text` is longer than `most`.
  void Drain(std::string& text, size_t most) {
    std::array<char, size_t{1} << 16> block;
    while (ends_[kRead] >= 0 && text.size() <= most) {
      const ssize_t size = read(ends_[kRead], block.data(), block.size());
      if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
      if (size <= 0) return Close(kRead);
      text.append(block.data(), size);
    }
  }

  // Writes what fits now, and closes after the last of it.
  void Feed(std::string_view& rest) {
    if (!rest.empty()) {
      rest.remove_prefix(std::max<ssize_t>(0, write(ends_[kWrite], rest.data(), rest.size())));
    }
    if (rest.empty()) Close(kWrite);
  }

 private:
  std::array<int, 2> ends_ = {-1, -1};
};

std::vector<std::string> EnvironmentOf(const Process& process) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string variable = *entry;
    if (process.environment.contains(variable.substr(0, variable.find('=')))) continue;
    variables.push_back(std::move(variable));
  }
  for (const auto& [name, value] : process.environment) {
    if (value) variables.push_back(name + "=" + *value);
  }
  return variables;
}

Result<std::vector<char*>> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) {
    if (text.contains('\0')) return Invalid("an argument or a variable holds a NUL");
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

Status AddFolder(posix_spawn_file_actions_t& actions, const std::filesystem::path& folder) {
  if (folder.empty()) return {};
  std::error_code ignored;
  if (!is_directory(folder, ignored)) return Invalid("{} is not a folder", folder.string());
  // Weir is built against a glibc that lacks it.
  const auto add = reinterpret_cast<int (*)(posix_spawn_file_actions_t*, const char*)>(
      dlsym(RTLD_DEFAULT, "posix_spawn_file_actions_addchdir_np"));
  if (add == nullptr) return Fail(ErrorKind::kUnsupported, "another folder needs glibc 2.29");
  const int code = add(&actions, folder.c_str());
  return code == 0 ? Status() : SystemError(code);
}

class Child {
 public:
  explicit Child(const Process& process) : process_(process) {
    posix_spawn_file_actions_init(&actions_);
    posix_spawnattr_init(&attributes_);
  }
  ~Child() {
    posix_spawn_file_actions_destroy(&actions_);
    posix_spawnattr_destroy(&attributes_);
  }

  Result<ProcessResult> Run() {
    WEIR_RETURN_IF_ERROR(Start());
    const Status exchanged = Exchange();
    if (exchanged) return std::move(result_);
    Stop();
    return std::unexpected(exchanged.error());
  }

 private:
  Status Start() {
    std::vector<std::string> arguments = process_.arguments;
    std::vector<std::string> variables = EnvironmentOf(process_);
    WEIR_ASSIGN_OR_RETURN(const std::vector<char*> argv, Pointers(arguments));
    WEIR_ASSIGN_OR_RETURN(const std::vector<char*> envp, Pointers(variables));
    WEIR_RETURN_IF_ERROR(input_.Open(Pipe::kWrite));
    WEIR_RETURN_IF_ERROR(output_.Open(Pipe::kRead));
    WEIR_RETURN_IF_ERROR(errors_.Open(Pipe::kRead));
    WEIR_RETURN_IF_ERROR(AddFolder(actions_, process_.folder));
    if (!process_.shares_input) {
      posix_spawn_file_actions_adddup2(&actions_, input_[Pipe::kRead], STDIN_FILENO);
    }
    posix_spawn_file_actions_adddup2(&actions_, output_[Pipe::kWrite], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions_, errors_[Pipe::kWrite], STDERR_FILENO);

    // A server blocks some signals and ignores SIGPIPE. The child must not inherit either.
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    const int group = process_.timeout ? POSIX_SPAWN_SETPGROUP : 0;
    posix_spawnattr_setflags(
        &attributes_, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | group));

    const int code = posix_spawnp(&id_, argv[0], &actions_, &attributes_, argv.data(), envp.data());
    if (code == ENOENT) return Fail(ErrorKind::kNotFound, "not installed, or not in PATH");
    if (code != 0) return SystemError(code);
    // The input's far end stays open here, so that writing to it never raises SIGPIPE.
    output_.Close(Pipe::kWrite);
    errors_.Close(Pipe::kWrite);
    return {};
  }

  // Until the child ends, not until its pipes do: a daemon that it started may keep them.
  Status Exchange() {
    const Clock::time_point start = Clock::now();
    const size_t most = process_.max_output_bytes;
    std::string_view unwritten = process_.input;
    for (int patience_ms = 1;; patience_ms = std::min(2 * patience_ms, 50)) {
      WEIR_ASSIGN_OR_RETURN(const bool ended, Reap(WNOHANG));
      input_.Feed(unwritten);
      output_.Drain(result_.output, most);
      errors_.Drain(result_.errors, most);
      if (result_.output.size() + result_.errors.size() > most) {
        return Fail(ErrorKind::kLimit, "it wrote more than the limit of {} bytes", most);
      }
      if (ended) return {};
      if (process_.timeout && Clock::now() - start > *process_.timeout) {
        return Fail(ErrorKind::kLimit, "it did not finish in {} ms", process_.timeout->count());
      }
      std::array<pollfd, 3> ends = {{{input_[Pipe::kWrite], POLLOUT},
                                     {output_[Pipe::kRead], POLLIN},
                                     {errors_[Pipe::kRead], POLLIN}}};
      if (poll(ends.data(), ends.size(), patience_ms) > 0) patience_ms = 1;
    }
  }

  // Whether it has ended. After that its id may be another's, and is forgotten.
  Result<bool> Reap(int options) {
    int status = 0;
    const pid_t reaped = TEMP_FAILURE_RETRY(waitpid(id_, &status, options));
    if (reaped == 0) return false;
    id_ = 0;
    if (reaped < 0) return SystemError(errno);
    result_.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return true;
  }

  // Gently at first, so that Git can remove its lock files.
  void Stop() {
    if (id_ == 0) return;
    const pid_t target = process_.timeout ? -id_ : id_;
    kill(target, SIGTERM);
    for (const auto end = Clock::now() + 2s; Clock::now() < end; std::this_thread::sleep_for(5ms)) {
      if (Reap(WNOHANG).value_or(true)) return;
    }
    kill(target, SIGKILL);
    std::ignore = Reap(0);
  }

  const Process& process_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  pid_t id_ = 0;
  ProcessResult result_;
};

}  // namespace

Result<ProcessResult> RunProcess(const Process& process) {
  if (process.arguments.empty()) return Invalid("there is no program to run");
  return In(process.arguments[0], Child(process).Run());
}

}  // namespace weir
