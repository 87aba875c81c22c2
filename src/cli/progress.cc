#include "cli/progress.h"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "base/result.h"

namespace weir::cli {

namespace option = indicators::option;

Progress::Progress() {
  if (isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(option::Stream(std::cerr), option::BarWidth(30),
                                                   option::ShowPercentage(true),
                                                   option::ShowElapsedTime(true));
}

Progress::~Progress() {
  if (!stage_.empty()) std::cerr << "\r\x1b[K" << std::flush;
}

void Progress::Show(std::string_view stage, double done) {
  // At 100 the library would end the bar, and the next stage needs it.
  const auto percent = static_cast<size_t>(99 * done);
  if (!bar_ || (stage == stage_ && percent == percent_)) return;
  stage_ = stage;
  percent_ = percent;
  bar_->set_option(option::PrefixText(Format("{:<21}", stage)));
  bar_->set_progress(percent);
}

}  // namespace weir::cli
