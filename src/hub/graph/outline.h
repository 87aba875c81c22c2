// What the graph needs of a version's text.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "formats/formats.h"
#include "store/store.h"

namespace weir::hub {

struct Outline {
  struct Column {
    std::string path;  // as `weir compare` spells it
    size_t part_length = 0;
    bool is_of_first_part = true;
    std::string type;
    bool nullable = false;
    std::string pii_kind;  // if it looks like personal data
    bool has_pii_tag = false;
  };

  std::string fault;  // why the text cannot be read; all else is then empty
  std::string hash;   // of the paths, types and nullability, and so the same in any format
  std::vector<Column> columns;
  bool reads_previous = false;
  bool is_read_by_previous = false;
};

// Versions never change, so each is parsed once for as long as a server builds graphs.
class Outlines {
 public:
  // With a `previous` version, it is compared with that. It fails only if the system does.
  Result<std::shared_ptr<const Outline>> Of(const store::Store& store,
                                            const store::Version& version,
                                            const store::Version* previous, bool with_columns);

  // Forgets those that were not asked for since the last call.
  void Sweep() { earlier_ = std::exchange(recent_, {}); }

 private:
  using Known = std::map<std::string, std::shared_ptr<const Outline>>;

  Known recent_;
  Known earlier_;
};

}  // namespace weir::hub
