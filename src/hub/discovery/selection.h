#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/source.h"

namespace weir::hub {

// Which of a source's subjects a scan is about. A pattern is a glob in any letter case, and one
// that matches a catalog, a schema or a folder takes all that is in it.
class Selection {
 public:
  // `within` narrows what the source's own patterns take.
  Selection(const Source& source, std::vector<std::string> within);

  bool Has(std::string_view subject) const;
  bool MayHaveBelow(std::string_view parent) const;

 private:
  std::vector<std::string> include_;
  std::vector<std::string> within_;
  std::vector<std::string> exclude_;
  char separator_;
};

}  // namespace weir::hub
