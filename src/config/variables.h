// `${NAME}` in weir.yaml stands for an environment variable, and `$${` for a plain `${`.
//
// Settings keep the reference, and whoever needs the value expands it at that moment: reading a
// branch's weir.yaml must not touch a secret. No error here quotes a value or the text around it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "config/section.h"

namespace weir {

// The names that `text` refers to. Fails if a reference is malformed.
Result<std::vector<std::string>> VariablesIn(std::string_view text);

// Fails if a variable is unset or empty, if its name does not start with `prefix`, or if it is one
// of the keys that make tokens. A value loses the line break that ends it.
Result<std::string> ExpandVariables(std::string_view text, std::string_view prefix = "");

// These expand nothing, and give empty text for an absent key. The first reads text that may hold
// references; the second, one reference and nothing else, so that no secret is committed.
Result<std::string> TextWithVariables(const Section& section, std::string_view key);
Result<std::string> SecretVariable(const Section& section, std::string_view key);

// Whether a header of this name is likely to hold a secret.
bool CarriesSecret(std::string_view header);

}  // namespace weir
