// A source's URL and settings, checked and completed.
#pragma once

#include <string>
#include <vector>

#include "connectors/common/access.h"
#include "connectors/mongodb/libmongoc.h"

namespace weir::connectors::mongodb {

struct Address {
  std::shared_ptr<mongoc_uri_t> uri;
  std::string origin;    // "mongodb://host:27017/shop"
  std::string database;  // the only one to read; empty for all
  std::vector<std::string> secrets;

  // Connects nowhere, and looks up no name.
  static Result<Address> Of(const Access& access);
};

}  // namespace weir::connectors::mongodb
