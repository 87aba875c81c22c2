#include "hub/registry/registry.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <unordered_map>

#include "hub/gate/gate.h"
#include "io/every.h"
#include "store/live_store.h"

namespace weir::hub {
namespace {

constexpr size_t kMaxRememberedBytes = size_t{160} << 20;
constexpr size_t kBytesPerEntry = 160;  // beside the text: the map's node and the pointer's block

class Answers {
 public:
  Registry::Answer Find(std::string_view key, uint64_t epoch) const {
    const std::shared_lock lock(mutex_);
    const auto found = answers_.find(key);
    return epoch == epoch_ && found != answers_.end() ? found->second : nullptr;
  }

  void Keep(const std::string& key, Registry::Answer answer, uint64_t epoch) {
    const std::scoped_lock lock(mutex_);
    if (epoch < epoch_) return;
    if (epoch > epoch_) {
      answers_.clear();
      bytes_ = 0;
      epoch_ = epoch;
    }
    const size_t size = SizeOf(key, *answer);
    // Any may go: each is cheap to work out again, and keeping an order would lock every read.
    while (!answers_.empty() && bytes_ + size > kMaxRememberedBytes) {
      bytes_ -= SizeOf(answers_.begin()->first, *answers_.begin()->second);
      answers_.erase(answers_.begin());
    }
    if (answers_.emplace(key, std::move(answer)).second) bytes_ += size;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  static size_t SizeOf(const std::string& key, const std::string& answer) {
    return key.size() + answer.size() + kBytesPerEntry;
  }

  mutable std::shared_mutex mutex_;
  std::unordered_map<std::string, Registry::Answer, Hash, std::equal_to<>> answers_;
  size_t bytes_ = 0;
  uint64_t epoch_ = 0;
};

// Builds the store's indexes, so that no request waits for that.
Status WarmUp(const store::Store& store) {
  WEIR_RETURN_IF_ERROR(store.IdsOf(store::ContentHash({})));
  WEIR_RETURN_IF_ERROR(store.Referrers({}));
  std::ignore =
      store.Candidates({});  // a broken subject must not keep the others from being served
  return {};
}

}  // namespace

struct Registry::State {
  void Poll() {
    const Status refreshed = store->Refresh();
    if (!refreshed && was_healthy && options.warn) options.warn(refreshed.error().message);
    was_healthy = refreshed.has_value();
  }

  RegistryOptions options;
  std::unique_ptr<store::LiveStore> store;
  Answers answers;
  bool was_healthy = true;
  std::jthread poller;  // last, so that it stops first
};

Registry::Registry(std::unique_ptr<State> state) : state_(std::move(state)) {}
Registry::~Registry() = default;

Result<std::unique_ptr<Registry>> Registry::Open(RegistryOptions options) {
  auto state = std::make_unique<State>();
  WEIR_ASSIGN_OR_RETURN(state->store,
                        store::LiveStore::Open(options.store, options.remote, options.branch));
  WEIR_RETURN_IF_ERROR(WarmUp(state->store->Current()));
  state->options = std::move(options);
  state->poller = Every(state->options.poll, [&polled = *state] { polled.Poll(); });
  return std::unique_ptr<Registry>(new Registry(std::move(state)));
}

const RegistryOptions& Registry::options() const { return state_->options; }

std::string Registry::branch() const { return state_->store->branch(); }

Result<store::Store> Registry::Current() { return state_->store->Current(); }

Result<store::Store> Registry::Latest() {
  // While the remote is away, the poller alone waits for it.
  WEIR_RETURN_IF_ERROR(Health());
  WEIR_RETURN_IF_ERROR(state_->store->Refresh());
  return Current();
}

Status Registry::Health() const { return state_->store->Health(); }

Registry::Answer Registry::Recall(std::string_view key) const {
  return state_->answers.Find(key, state_->store->epoch());
}

Result<Registry::Answer> Registry::Remember(
    const std::string& key, const std::function<Result<std::string>(const store::Store&)>& work) {
  // Read before the store, so that an answer is never taken for newer than it is.
  const uint64_t epoch = state_->store->epoch();
  Result<std::string> text = Current().and_then(work);
  if (!text && text.error().kind == ErrorKind::kNotFound && !options().remote.empty()) {
    text = Latest().and_then(work);
  }
  WEIR_RETURN_IF_ERROR(text.transform([](const std::string&) {}));
  text->shrink_to_fit();
  Answer answer = std::make_shared<const std::string>(*std::move(text));
  state_->answers.Keep(key, answer, epoch);
  return answer;
}

Result<Written> Registry::Write(const store::Author& author, const Operation& operation,
                                const std::string& branch, const Waiver& waiver) {
  const std::string served = this->branch();
  const std::string target = branch.empty() ? served : branch;
  if (options().is_protected && target == served) {
    return Fail(ErrorKind::kConflict,
                "the branch '{}' is protected; propose the change on another branch", served);
  }
  Written written;
  const auto judged = [&](store::Writer& writer) -> Result<std::string> {
    written = {.branch = target};
    WEIR_RETURN_IF_ERROR(writer.store().ReadConfig());
    writer.SetAuthor(author);
    WEIR_ASSIGN_OR_RETURN(std::string message, operation(writer));
    WEIR_ASSIGN_OR_RETURN(const store::Change change, writer.AsChange());
    if (message.empty() || change.files.empty()) return "";
    WEIR_ASSIGN_OR_RETURN(written.ruling, JudgeChange(change, {.is_draft = target != served}));
    for (policy::Objection& objection : written.ruling.objections) {
      if (std::ranges::contains(waiver.rules, objection.rule)) objection.exemption = waiver.reason;
    }
    if (written.ruling.passed()) return message;
    written.outcome = Written::Outcome::kRejected;
    return "";
  };
  WEIR_ASSIGN_OR_RETURN(const auto commit, state_->store->Write(branch, judged));
  if (commit) {
    written.outcome = Written::Outcome::kCommitted;
    written.commit = *commit;
  }
  return written;
}

}  // namespace weir::hub
