#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace indicators {
class ProgressBar;
}

namespace weir::cli {

// A bar on standard error, if that is a terminal. It is erased when it is destroyed.
class Progress {
 public:
  Progress();
  ~Progress();

  // `done` is from 0 to 1.
  void Show(std::string_view stage, double done);

 private:
  std::unique_ptr<indicators::ProgressBar> bar_;
  std::string stage_;
  size_t percent_ = 0;
};

}  // namespace weir::cli
