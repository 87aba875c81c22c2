// libmongoc and libbson. They bring ICU and SASL with them, so they are loaded at first use.
#pragma once

#include <mongoc/mongoc.h>

#include <memory>

#include "base/result.h"

namespace weir::connectors::mongodb {

// clang-format off
#define WEIR_MONGOC_FUNCTIONS(EACH)                                                                \
  EACH(init) EACH(log_set_handler) EACH(uri_new_with_error) EACH(uri_destroy) EACH(uri_get_hosts)  \
  EACH(uri_get_srv_hostname) EACH(uri_get_database) EACH(uri_get_username) EACH(uri_get_password)  \
  EACH(uri_set_username) EACH(uri_set_password) EACH(uri_get_auth_mechanism) EACH(uri_has_option)  \
  EACH(uri_get_tls) EACH(uri_get_option_as_bool) EACH(uri_set_option_as_bool)                      \
  EACH(uri_set_option_as_int32) EACH(uri_set_option_as_utf8) EACH(client_new_from_uri_with_error)  \
  EACH(client_destroy) EACH(client_set_error_api) EACH(client_get_database_names_with_opts)        \
  EACH(client_get_database) EACH(client_get_collection) EACH(database_destroy)                     \
  EACH(database_find_collections_with_opts) EACH(collection_destroy)                               \
  EACH(collection_find_with_opts) EACH(collection_count_documents) EACH(cursor_next)               \
  EACH(cursor_error) EACH(cursor_destroy)
#define WEIR_BSON_FUNCTIONS(EACH)                                                                  \
  EACH(new_from_json) EACH(destroy) EACH(as_relaxed_extended_json) EACH(free) EACH(strfreev)       \
  EACH(iter_init) EACH(iter_next) EACH(iter_key) EACH(iter_type) EACH(iter_recurse)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here.
struct Libmongoc {
#define WEIR_DECLARE(name) decltype(&::mongoc_##name) name = nullptr;
  WEIR_MONGOC_FUNCTIONS(WEIR_DECLARE)
#undef WEIR_DECLARE
  struct {
#define WEIR_DECLARE(name) decltype(&::bson_##name) name = nullptr;
    WEIR_BSON_FUNCTIONS(WEIR_DECLARE)
#undef WEIR_DECLARE
  } bson;
};
// NOLINTEND(bugprone-macro-parentheses)

const Result<Libmongoc>& LoadLibmongoc();

// Calls `destroy` on `object`, unless that is null, when the last copy goes.
template <typename T>
std::shared_ptr<T> Owned(T* object, void (*destroy)(T*)) {
  return object == nullptr ? nullptr : std::shared_ptr<T>(object, destroy);
}

}  // namespace weir::connectors::mongodb
