// A ruling as text, for people and for CI systems. Whatever users wrote stays text in every format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "policy/common/ruling.h"

namespace weir::policy {

// text, json, yaml, sarif, junit, github and markdown.
std::vector<std::string> ReportFormats();

// `format` is one of ReportFormats(); any other gives text. The result is UTF-8.
std::string Render(const Ruling& ruling, std::string_view format);

// What json and yaml print. Users' scripts depend on its keys.
Json RulingAsJson(const Ruling& ruling);
Json ObjectionAsJson(const Objection& objection);

// Reads RulingAsJson's tree back, passing over keys that it does not know.
Result<Objection> ObjectionFromJson(const Json& entry);
Result<Ruling> ParseRuling(const Json& report);

}  // namespace weir::policy
