// A version as someone left it on a branch: its schema, and whatever else is there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/formats.h"
#include "store/store.h"

namespace weir::hub::gate {

struct LooseVersion {
  // A subject without subject.json is named after its folder.
  static Result<LooseVersion> Read(const store::Store& store, const std::string& subject_folder,
                                   int number);

  // What it refers to without saying which version is found in `store`, and joins `dependencies`.
  Result<Document> Parse(const store::Store& store);

  // `fresh`, which is what `weir add` would write, with all that its own says about the version.
  Json MetadataOver(const Json& fresh) const;

  std::string Label() const;
  // Of one of `files`; of their folder if `name` is empty.
  std::string PathOf(std::string_view name) const;

  store::Subject subject;  // without versions
  int number = 0;
  int id = 0;  // 0 if it has none
  std::string format;
  Json metadata = Json::Object();
  std::vector<store::Dependency> dependencies;
  std::map<std::string, std::string> files;  // by path from its folder
};

}  // namespace weir::hub::gate
