#include "connectors/mongodb/address.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "net/loopback.h"

namespace weir::connectors::mongodb {
namespace {

std::string TextAt(const char* text) { return text == nullptr ? "" : text; }

bool IsLocal(const mongoc_host_list_t& entry) {
  return net::IsLoopbackHost(entry.host) || entry.family == AF_UNIX;
}

// libmongoc could take a part of the password for a host or a database, which are no secret.
bool HasSoundUser(std::string_view url) {
  const size_t at = url.find('@');
  return at == url.npos ||
         (at == url.rfind('@') && at < url.find_first_of("/?", url.find("//") + 2));
}

// It must reach the one host that it names, and use nothing that the server's own account has.
Status Confine(const Libmongoc& mongoc, const Access& access, mongoc_uri_t* uri) {
  const std::string url = ToLower(access.Value("url"));
  const std::string query = url.contains('?') ? url.substr(url.find('?') + 1) : "";
  for (const auto part : std::views::split(query, '&')) {
    constexpr std::array kPlain = {"authsource", "authmechanism", "tls", "ssl", "directconnection"};
    const std::string_view option(part);
    if (!std::ranges::contains(kPlain, option.substr(0, option.find('=')))) {
      return Invalid("options other than authSource, authMechanism and tls can be set only in Git");
    }
  }
  const std::string mechanism = ToUpper(TextAt(mongoc.uri_get_auth_mechanism(uri)));
  if (!mechanism.empty() && !mechanism.starts_with("SCRAM-")) {
    return Invalid("an authMechanism other than SCRAM can be set only in Git");
  }
  const mongoc_host_list_t* host = mongoc.uri_get_hosts(uri);
  if (host == nullptr || host->next != nullptr || host->family == AF_UNIX) {
    return Invalid("several hosts, mongodb+srv:// and a socket file can be set only in Git");
  }
  mongoc.uri_set_option_as_bool(uri, MONGOC_URI_DIRECTCONNECTION, true);
  return {};
}

Status Secure(const Libmongoc& mongoc, const Access& access, mongoc_uri_t* uri) {
  for (const char* option :
       {"tlsInsecure", "tlsAllowInvalidCertificates", "tlsAllowInvalidHostnames"}) {
    if (mongoc.uri_get_option_as_bool(uri, option, false)) {
      return Invalid("{} is refused; give the server's authority as 'caFile' or tlsCAFile", option);
    }
  }
  const std::string& ca_file = access.connection.ca_file;
  if (!mongoc.uri_has_option(uri, MONGOC_URI_TLS)) {
    bool needs_tls = !ca_file.empty() || mongoc.uri_get_tls(uri);
    for (const auto* host = mongoc.uri_get_hosts(uri); host != nullptr; host = host->next) {
      needs_tls |= !IsLocal(*host);
    }
    mongoc.uri_set_option_as_bool(uri, MONGOC_URI_TLS, needs_tls);
  }
  if (!mongoc.uri_get_tls(uri)) return {};
  const std::string authorities = ca_file.empty() ? net::SystemAuthorities() : ca_file;
  const bool is_given = ca_file.empty() && mongoc.uri_has_option(uri, MONGOC_URI_TLSCAFILE);
  if (!is_given && !authorities.empty()) {
    mongoc.uri_set_option_as_utf8(uri, MONGOC_URI_TLSCAFILE, authorities.c_str());
  }
  return {};
}

std::string HostsOf(const Libmongoc& mongoc, const mongoc_uri_t* uri) {
  if (const char* name = mongoc.uri_get_srv_hostname(uri)) return Format("mongodb+srv://{}", name);
  std::vector<std::string> hosts;
  for (const auto* host = mongoc.uri_get_hosts(uri); host != nullptr; host = host->next) {
    hosts.emplace_back(host->host_and_port);
  }
  std::ranges::sort(hosts);
  return "mongodb://" + Join(hosts, ",");
}

}  // namespace

Result<Address> Address::Of(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(const Libmongoc mongoc, LoadLibmongoc());
  const std::string url = access.Value("url");
  Address address{.secrets = access.secrets};
  if (HasSoundUser(url)) {
    address.uri = Owned(mongoc.uri_new_with_error(url.c_str(), nullptr), mongoc.uri_destroy);
  }
  mongoc_uri_t* uri = address.uri.get();
  if (uri == nullptr) {
    return Invalid(
        "the URL is not mongodb://user:password@host:port/database?option=value; in a password, "
        "write @ : / ? % as %40 %3A %2F %3F %25");
  }
  address.secrets.push_back(TextAt(mongoc.uri_get_password(uri)));
  const std::string user = access.Value("user");
  const std::string password = access.Value("password");
  if (!user.empty()) mongoc.uri_set_username(uri, user.c_str());
  if (!password.empty()) mongoc.uri_set_password(uri, password.c_str());
  if (!password.empty() && mongoc.uri_get_username(uri) == nullptr) {
    return Invalid("'password' needs a 'user'");
  }
  if (access.options.is_untrusted) WEIR_RETURN_IF_ERROR(Confine(mongoc, access, uri));
  WEIR_RETURN_IF_ERROR(Secure(mongoc, access, uri));
  for (const auto& [option, time] :
       {std::pair(MONGOC_URI_CONNECTTIMEOUTMS, access.connection.connect_timeout),
        std::pair(MONGOC_URI_SOCKETTIMEOUTMS, access.connection.timeout)}) {
    if (mongoc.uri_has_option(uri, option)) continue;
    mongoc.uri_set_option_as_int32(uri, option, static_cast<int32_t>(time.count()));
  }
  // In a URL, admin only says where the user is defined.
  const std::string database = TextAt(mongoc.uri_get_database(uri));
  if (database != "admin") address.database = database;
  address.origin = Format("{}/{}", HostsOf(mongoc, uri), address.database);
  return address;
}

}  // namespace weir::connectors::mongodb
