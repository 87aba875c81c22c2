#include "hub/deploy/push.h"

#include <chrono>
#include <thread>

namespace weir::hub {
namespace {

using registry::Entry;
using Wanted = Parcel::Wanted;

// Behind a load balancer, a read may reach a node that has not seen the write yet.
template <typename Read>
auto OnceItShows(const Read& read) {
  using std::chrono::milliseconds;
  auto result = read();
  for (milliseconds wait(50); registry::IsNotFound(result) && wait < milliseconds(1000);
       wait *= 2) {
    std::this_thread::sleep_for(wait);
    result = read();
  }
  return result;
}

class Pusher {
 public:
  Pusher(RegionPlan& plan, const Inventory& inventory, const Destination& destination)
      : plan_(plan),
        inventory_(inventory),
        client_(destination.client),
        import_mode_(destination.import_mode) {}

  Status Run(const std::function<Status()>& go_on) {
    for (Step& step : plan_.steps()) {
      if (!plan_.IsDue(step)) continue;
      WEIR_RETURN_IF_ERROR(go_on());
      if (import_mode_ != nullptr)
        WEIR_RETURN_IF_ERROR(import_mode_->Enter(step.parcel.target.subject));
      const Status sent = Send(step);
      if (!sent && sent.error().kind == ErrorKind::kConflict) {
        step.status.state = SyncState::kConflict;
        step.status.detail = "the region refused it: " + sent.error().message;
        continue;
      }
      WEIR_RETURN_IF_ERROR(In(step.parcel.entry->key.ToText(), sent));
    }
    return {};
  }

 private:
  Status SetLevel(const Step& step) {
    const registry::SubjectName& subject = step.parcel.target.subject;
    if (levelled_ == subject) return {};
    const std::string& level = inventory_.levels.at(step.parcel.entry->key.subject);
    WEIR_ASSIGN_OR_RETURN(const std::string current, client_.Level(subject));
    if (current != level) WEIR_RETURN_IF_ERROR(client_.SetLevel(subject, level));
    levelled_ = subject;
    return {};
  }

  Status Send(Step& step) {
    WEIR_RETURN_IF_ERROR(In("setting its compatibility level", SetLevel(step)));
    const Entry entry = plan_.Outgoing(step);
    WEIR_ASSIGN_OR_RETURN(const auto given, client_.Register(entry));
    step.status.deployed = true;

    registry::Key key{entry.key.subject, given.version == 0 ? entry.key.version : given.version};
    if (import_mode_ != nullptr && (given.id != entry.id || key != entry.key)) {
      step.status.state = SyncState::kConflict;
      step.status.detail = given.id != entry.id
                               ? Format("the region gave it the id {}", given.id)
                               : Format("the region made it version {}", key.version);
      return Fail(
          ErrorKind::kUnsupported,
          "the registry renumbered it, so no more was deployed; to accept its ids, give the "
          "region 'ids: registry'");
    }
    if (key.version == 0) {
      WEIR_ASSIGN_OR_RETURN(key.version, OnceItShows([&] { return client_.LookUp(entry); }));
    }
    WEIR_ASSIGN_OR_RETURN(Entry back,
                          In("reading it back", OnceItShows([&] { return client_.Read(key); })));
    back.deleted =
        step.parcel.wanted == Wanted::kDeleted || step.parcel.wanted == Wanted::kArchived;
    if (back.deleted) WEIR_RETURN_IF_ERROR(Retire(key));
    plan_.TakeReadBack(step, std::move(back));
    return {};
  }

  // With its last live version, a subject may lose its mode and its level.
  Status Retire(const registry::Key& key) {
    WEIR_RETURN_IF_ERROR(client_.DeleteSoftly(key));
    levelled_.reset();
    return import_mode_->Leave();
  }

  RegionPlan& plan_;
  const Inventory& inventory_;
  registry::Client& client_;
  ImportMode* import_mode_;
  std::optional<registry::SubjectName> levelled_;
};

}  // namespace

Status Push(RegionPlan& plan, const Inventory& inventory, const Destination& destination,
            const std::function<Status()>& go_on) {
  Status pushed = Pusher(plan, inventory, destination).Run(go_on);
  if (destination.import_mode == nullptr) return pushed;
  Status finished = destination.import_mode->Finish();
  if (pushed) return finished;
  if (!finished && finished.error().message != pushed.error().message) {
    pushed.error().message += "; then " + finished.error().message;
  }
  return pushed;
}

}  // namespace weir::hub
