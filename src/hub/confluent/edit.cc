#include "hub/confluent/edit.h"

#include "base/text.h"

namespace weir::hub::confluent {
namespace {

std::unexpected<Refusal> Rejected(const policy::Ruling& ruling) {
  std::vector<std::string> reasons;
  for (const policy::Objection& objection : ruling.objections) {
    if (objection.severity != policy::Severity::kError || !objection.exemption.empty()) continue;
    reasons.push_back(Format("[{}] {}{}{}", objection.rule, objection.field,
                             objection.field.empty() ? "" : ": ", objection.message));
  }
  return Refuse(Code::kNotPermitted, "The store's policies refuse it: {}", Join(reasons, " "));
}

}  // namespace

Reply<void> Edit(const Editor& editor,
                 const std::function<Reply<std::string>(store::Writer&)>& operation,
                 const Waiver& waiver) {
  if (editor.registry.options().is_protected) {
    return Refuse(Code::kNotPermitted,
                  "The registry is read-only, as its branch '{}' is protected; propose the change "
                  "through /api/v1 or Git",
                  editor.registry.branch());
  }
  std::optional<Refusal> refusal;
  const auto run = [&](store::Writer& writer) -> Result<std::string> {
    Reply<std::string> message = operation(writer);
    if (!message) refusal = message.error();
    return message.value_or("");
  };
  const Result<Written> written = editor.registry.Write(editor.author, run, {}, waiver);
  if (!written && written.error().kind == ErrorKind::kConflict) {
    return Refuse(Code::kNotPermitted, "{}", written.error().message);
  }
  WEIR_RETURN_IF_ERROR(written);
  if (refusal) return std::unexpected(*std::move(refusal));
  if (written->outcome == Written::Outcome::kRejected) return Rejected(written->ruling);
  return {};
}

}  // namespace weir::hub::confluent
