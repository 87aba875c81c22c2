// The phrases that reports and alerts share. None is escaped for any format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/common/ruling.h"

namespace weir::policy {

// "error", "warning" or "exempted".
std::string_view Standing(const Objection& objection);
// "contracts/a.odcs.yaml:12"; empty if it has no file.
std::string Location(const Objection& objection);
// "orders-value v3".
std::string Versioned(std::string_view subject, int version);
// "orders-value v3: amount"; empty if it has neither a subject nor a field.
std::string Topic(const Objection& objection);
// The topic, the message and any exemption.
std::string Statement(const Objection& objection);
// For a terminal or an e-mail: all of it on a line, without control characters. Further lines of a
// message follow behind a margin.
std::string PlainLines(const Objection& objection);

// "1 error", "2 errors".
std::string Counted(size_t count, std::string_view noun);
// "2 errors, 1 warning, 1 exempted", or "no findings".
std::string Tally(std::span<const Objection> objections);
// "Failed: 2 errors in 3 changes."
std::string Conclusion(const Ruling& ruling);

// Errors, then warnings, then the exempted: for formats that may have to leave some out.
std::vector<const Objection*> GravestFirst(std::span<const Objection> objections);

// With \xNN for the bytes of each control character that is not in `kept`.
std::string WithoutControls(std::string_view text, std::string_view kept = "");

}  // namespace weir::policy
