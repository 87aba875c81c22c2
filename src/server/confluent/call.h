// One request of the protocol: reading its parts, and spelling what goes back.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hub/confluent/edit.h"
#include "hub/confluent/offer.h"
#include "server/http/route.h"

namespace weir::server::confluent {

using hub::confluent::Code;
using hub::confluent::Deleted;
using hub::confluent::Refuse;
using hub::confluent::Reply;

// A reply's text.
using Body = Reply<std::string>;

struct Page {
  size_t offset = 0;
  size_t limit = 0;

  bool Holds(size_t index) const { return index >= offset && index - offset < limit; }
};

struct Call {
  hub::confluent::Editor Editor() const {
    return {registry, {request.caller.name, request.caller.email}};
  }

  // That of a path under /contexts/, or else the default one.
  Reply<std::string> Context() const;
  // The same, unless the query's `subject` has one.
  Reply<std::string> ContextOfId() const;
  Reply<store::Scope> Subject() const;
  // For a path that may also name a context, or nothing.
  Reply<store::Scope> Scope() const;
  // `subjectPrefix`. Without it, all of the context, or with `everywhere` all of every context.
  Reply<store::Scope> Prefix(bool everywhere) const;
  // Absent for the latest.
  Reply<std::optional<int>> Version() const;
  Reply<int> Id() const;
  Deleted WantsDeleted() const;
  Reply<Json> JsonBody() const;
  Reply<hub::confluent::Offer> Offer() const;
  Reply<Page> Paging(size_t most) const;

  // The page of `items` that was asked for.
  Body List(const std::vector<Json>& items) const;
  Body Text(const store::Version& version) const;
  // As /schemas/ids gives it to a client in `context`.
  Reply<Json> SchemaObject(const store::Version& version, const std::string& context) const;
  Reply<Json> VersionObject(const store::Version& version) const;

  hub::Registry& registry;
  const Request& request;
  store::Store store;
};

struct Endpoint {
  std::string_view method;
  std::string_view pattern;
  Role role = Role::kAdmin;  // more than a viewer's if it writes
  Body (*handle)(const Call& call) = nullptr;
};

std::vector<Endpoint> SchemaEndpoints();
std::vector<Endpoint> SubjectEndpoints();
std::vector<Endpoint> SettingEndpoints();

// The one that consumers call, which is answered from memory.
inline constexpr std::string_view kSchemaById = "/schemas/ids/{id}";

}  // namespace weir::server::confluent
