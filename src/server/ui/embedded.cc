// The only file that is compiled again when the UI changes.
#include "server/ui/embedded.h"

#ifdef WEIR_UI_BUNDLE
// clang-format off
asm(".pushsection .rodata\n"
    "kWeirUiStart: .incbin \"" WEIR_UI_BUNDLE "\"\n"
    "kWeirUiEnd:\n"
    ".popsection");
// clang-format on
extern "C" [[gnu::visibility("hidden")]] const char kWeirUiStart[];
extern "C" [[gnu::visibility("hidden")]] const char kWeirUiEnd[];
#endif

namespace weir::server {

std::string_view EmbeddedUi() {
#ifdef WEIR_UI_BUNDLE
  return {kWeirUiStart, kWeirUiEnd};
#else
  return {};
#endif
}

}  // namespace weir::server
