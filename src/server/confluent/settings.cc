// /config, /mode and /contexts.
#include "hub/confluent/settings.h"

#include "hub/confluent/deletion.h"
#include "server/confluent/call.h"

namespace weir::server::confluent {
namespace {

using namespace hub::confluent;

// Plain /config and /mode always have a value.
bool Inherits(const Call& call) {
  return call.request.Parameter("subject").empty() || call.request.QueryIsTrue("defaultToGlobal");
}

std::string ModeBody(const std::string& mode) { return ToJson(Json::Object({{"mode", mode}})); }

Body ReadConfig(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, call.Scope());
  return GetConfig(call.store, scope, Inherits(call)).transform(ToJson);
}

Body PutConfig(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, call.Scope());
  WEIR_ASSIGN_OR_RETURN(const Json body, call.JsonBody());
  return SetConfig(call.Editor(), scope, body).transform(ToJson);
}

Body RemoveConfig(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, call.Scope());
  return ClearConfig(call.Editor(), scope, Inherits(call)).transform(ToJson);
}

Body ReadMode(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, call.Scope());
  if (call.registry.options().is_protected) return ModeBody("READONLY");
  return GetMode(call.store, scope, Inherits(call)).transform(ModeBody);
}

Body PutMode(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, call.Scope());
  WEIR_ASSIGN_OR_RETURN(const Json body, call.JsonBody());
  return SetMode(call.Editor(), scope, body["mode"].text(), call.request.QueryIsTrue("force"))
      .transform(ModeBody);
}

Body RemoveMode(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Scope scope, call.Scope());
  return ClearMode(call.Editor(), scope, Inherits(call), call.request.QueryIsTrue("recursive"))
      .transform(ModeBody);
}

Body GetContexts(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> names, ListContexts(call.store));
  const std::string_view prefix = call.request.Query("contextPrefix").value_or("");
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(prefix); });
  return call.List({names.begin(), names.end()});
}

Body RemoveContext(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const std::string context, call.Context());
  WEIR_RETURN_IF_ERROR(DeleteContext(call.Editor(), context));
  return "";
}

Body GetRoot(const Call& /*call*/) { return "{}"; }

}  // namespace

std::vector<Endpoint> SettingEndpoints() {
  using enum Role;
  return {{"GET", "/config", kViewer, ReadConfig},
          {"PUT", "/config", kAdmin, PutConfig},
          {"DELETE", "/config", kAdmin, RemoveConfig},
          {"GET", "/config/{subject}", kViewer, ReadConfig},
          {"PUT", "/config/{subject}", kAdmin, PutConfig},
          {"DELETE", "/config/{subject}", kAdmin, RemoveConfig},
          {"GET", "/mode", kViewer, ReadMode},
          {"PUT", "/mode", kAdmin, PutMode},
          {"DELETE", "/mode", kAdmin, RemoveMode},
          {"GET", "/mode/{subject}", kViewer, ReadMode},
          {"PUT", "/mode/{subject}", kAdmin, PutMode},
          {"DELETE", "/mode/{subject}", kAdmin, RemoveMode},
          {"GET", "/contexts", kViewer, GetContexts},
          {"DELETE", "/contexts/{context}", kAdmin, RemoveContext},
          {"GET", "/", kViewer, GetRoot}};
}

}  // namespace weir::server::confluent
