#include "connectors/hive/hive.h"

#include <algorithm>

#include "connectors/hive/client.h"

namespace weir::connectors::hive {
namespace {

constexpr size_t kTablesInOneCall = 100;

class HiveConnector : public Connector {
 public:
  HiveConnector(Client client, std::string catalog)
      : client_(std::move(client)), catalog_(std::move(catalog)) {}

  std::string Origin() const override { return client_.Origin(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    if (parent.size() > 2 || (!parent.empty() && parent[0] != catalog_)) return {};
    if (parent.size() == 2) return client_.TableNames(parent[1]);
    WEIR_ASSIGN_OR_RETURN(auto databases, client_.Databases());
    return parent.empty() ? std::vector{catalog_} : std::move(databases);
  }

  Status Discover(Scan& scan) override {
    WEIR_ASSIGN_OR_RETURN(const auto databases, client_.Databases());
    for (const std::string& database : databases) {
      if (scan.WantsAnyBelow({catalog_, database}))
        WEIR_RETURN_IF_ERROR(DiscoverIn(database, scan));
    }
    return {};
  }

 private:
  Status DiscoverIn(const std::string& database, Scan& scan) {
    Result<std::vector<std::string>> names = client_.TableNames(database);
    if (!names) return scan.Failed({catalog_, database}, names.error());
    std::erase_if(*names,
                  [&](const auto& name) { return !scan.Wants({catalog_, database, name}); });
    scan.Expect(names->size());
    for (std::span<const std::string> rest = *names; !rest.empty();) {
      const auto batch = rest.first(std::min(rest.size(), kTablesInOneCall));
      WEIR_RETURN_IF_ERROR(ReportBatch(database, batch, scan));
      rest = rest.subspan(batch.size());
    }
    return {};
  }

  // NOLINTNEXTLINE(misc-no-recursion): a batch of one is not split again.
  Status ReportBatch(const std::string& database, std::span<const std::string> names, Scan& scan) {
    Result<std::vector<Entry>> entries = client_.Tables(database, names);
    if (entries) {
      for (Entry& entry : *entries) WEIR_RETURN_IF_ERROR(Report(std::move(entry), scan));
      return {};
    }
    if (names.size() == 1) return scan.Failed({catalog_, database, names[0]}, entries.error());
    // One table that the server cannot load spoils the answer for all.
    for (const std::string& name : names) {
      WEIR_RETURN_IF_ERROR(ReportBatch(database, {&name, 1}, scan));
    }
    return {};
  }

  Status Report(Entry entry, Scan& scan) {
    const Name name = {catalog_, entry.table.definition.name[0], entry.table.definition.name[1]};
    if (entry.table.type != "VIRTUAL_VIEW") {
      const Status read = In("its constraints", client_.ReadConstraints(entry));
      if (!read) return scan.Failed(name, read.error());
    }
    Result<SourceObject> object = ddl::Describe(catalog_, std::move(entry.table), scan);
    return object ? scan.Found(*std::move(object)) : scan.Failed(name, object.error());
  }

  Client client_;
  const std::string catalog_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(Client client, Client::Of(access));
  return std::make_unique<HiveConnector>(std::move(client), access.Value("catalog", "hive"));
}

}  // namespace weir::connectors::hive
