// JUnit XML: a case for each finding, and one for each change that has none. An error fails its
// case, a warning passes with output, and an exemption skips it.
#include <map>
#include <set>

#include "base/result.h"
#include "policy/report/renderers.h"
#include "policy/report/wording.h"

namespace weir::policy {
namespace {

// For content and for an attribute, where a bare line break would become a space.
std::string Xml(std::string_view text) {
  std::string escaped;
  for (const char c : WithoutControls(text, "\t\n")) {
    if (std::string_view("<>&\"\t\n").contains(c)) {
      escaped += Format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string Outcome(const Objection& objection) {
  const std::string details = Xml(PlainLines(objection));
  if (!objection.exemption.empty()) {
    return Format(R"(<skipped message="{}">{}</skipped>)", Xml(objection.exemption), details);
  }
  if (objection.severity == Severity::kWarning)
    return Format("<system-out>{}</system-out>", details);
  return Format(R"(<failure type="{}" message="{}">{}</failure>)", Xml(objection.rule),
                Xml(objection.message), details);
}

class Cases {
 public:
  void Add(const std::string& subject, std::string name, std::string_view file,
           std::string_view outcome) {
    // Viewers merge cases of one name, and a pass could then hide a failure.
    if (const int seen = ++seen_[{subject, name}]; seen > 1) name += Format(" ({})", seen);
    xml_ += Format("    <testcase classname=\"{}\" name=\"{}\"{}>{}</testcase>\n",
                   Xml(subject.empty() ? "weir" : subject), Xml(name),
                   file.empty() ? "" : Format(" file=\"{}\"", Xml(file)), outcome);
    ++count_;
  }

  const std::string& xml() const { return xml_; }
  size_t count() const { return count_; }

 private:
  std::map<std::pair<std::string, std::string>, int> seen_;
  std::string xml_;
  size_t count_ = 0;
};

}  // namespace

std::string RenderJunit(const Ruling& ruling) {
  Cases cases;
  std::set<std::string> objected;
  size_t skipped = 0;
  for (const Objection& objection : ruling.objections) {
    const std::string subject = Versioned(objection.subject, objection.version);
    cases.Add(subject, objection.rule + (objection.field.empty() ? "" : ": ") + objection.field,
              objection.file, Outcome(objection));
    objected.insert(subject);
    skipped += objection.exemption.empty() ? 0 : 1;
  }
  for (const Proposal& proposal : ruling.proposals) {
    const std::string subject = Versioned(proposal.subject, proposal.version);
    if (!objected.contains(subject) && !objected.contains(proposal.subject)) {
      cases.Add(subject, "check", proposal.file, "");
    }
  }
  if (cases.count() == 0) cases.Add("", "check", "", "");  // some CI systems fail an empty report
  return Format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}"
      "  </testsuite>\n</testsuites>\n",
      Format(R"(name="weir check" tests="{}" failures="{}" errors="0" skipped="{}")", cases.count(),
             ruling.Count(Severity::kError), skipped),
      cases.xml());
}

}  // namespace weir::policy
