#pragma once

#include <string>

namespace weir {

// Something that a successful check or read has to report. It becomes text only at the edge.
struct Finding {
  std::string rule;    // a stable id
  std::string path;    // the field that it is about; empty for the whole schema
  std::string detail;  // one sentence

  bool operator==(const Finding&) const = default;
};

}  // namespace weir
