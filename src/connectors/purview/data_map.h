// The requests that Weir makes of Purview's Data Map.
#pragma once

#include <string>
#include <vector>

#include "connectors/common/connector.h"
#include "connectors/common/rest.h"

namespace weir::connectors::purview {

struct Asset {
  Name name;
  std::string qualified_name;
  std::string guid;
  bool is_file = false;
};

class DataMap {
 public:
  // Connects nowhere yet.
  static Result<DataMap> Open(const Access& access);

  const std::string& url() const { return url_; }

  // Appends those of `object_type`, "Tables" or "Files". `collection` may be empty.
  Status Search(std::string_view object_type, const std::string& collection,
                std::vector<Asset>& assets);

  // With `entity` and `referredEntities`.
  Result<Json> Entity(const std::string& guid);

  // The active columns of what Entity has returned.
  Result<std::vector<Json>> ColumnsOf(const Json& answer);

  // With `relations` and `guidEntityMap`, as far as the next tables on either side.
  Result<Json> Lineage(const std::string& guid);

 private:
  DataMap(Rest rest, std::string url) : rest_(std::move(rest)), url_(std::move(url)) {}

  Result<std::vector<Json>> OwnColumnsOf(const Json& answer);
  std::string AtlasUrl(std::initializer_list<std::string_view> segments) const;

  Rest rest_;
  std::string url_;
};

}  // namespace weir::connectors::purview
