// The formats behind Render, which gives them a ruling that is all UTF-8.
#pragma once

#include <string>

#include "policy/common/ruling.h"

namespace weir::policy {

std::string RenderText(const Ruling& ruling);
std::string RenderSarif(const Ruling& ruling);
std::string RenderJunit(const Ruling& ruling);
std::string RenderGithub(const Ruling& ruling);
std::string RenderMarkdown(const Ruling& ruling);

}  // namespace weir::policy
