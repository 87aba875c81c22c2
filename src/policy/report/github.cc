// GitHub Actions' workflow commands, which become annotations: a line for each finding.
#include "base/result.h"
#include "policy/report/renderers.h"
#include "policy/report/wording.h"

namespace weir::policy {
namespace {

constexpr std::string_view kInMessage = "%\r\n";
constexpr std::string_view kInProperty = "%\r\n:,";

std::string Escape(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : WithoutControls(text, "\r\n")) {
    escaped += special.contains(c) ? Format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace

std::string RenderGithub(const Ruling& ruling) {
  std::string text;
  for (const Objection* objection : GravestFirst(ruling.objections)) {
    text += Format("::{} ", objection->exemption.empty() ? Standing(*objection) : "notice");
    if (!objection->file.empty()) {
      text += Format("file={},", Escape(objection->file, kInProperty));
      if (objection->line > 0) text += Format("line={},", objection->line);
    }
    text += Format("title={}::{}\n", Escape(objection->rule, kInProperty),
                   Escape(Statement(*objection), kInMessage));
  }
  return text + Conclusion(ruling) + "\n";
}

}  // namespace weir::policy
