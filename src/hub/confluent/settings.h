// The protocol's config and mode, of the registry, a context or a subject.
#pragma once

#include <string>

#include "hub/confluent/edit.h"

namespace weir::hub::confluent {

inline constexpr std::string_view kImportMode = "IMPORT";

// With `inherit`, the value in force. Without, the scope must have its own.
Reply<Json> GetConfig(const store::Store& store, const store::Scope& scope, bool inherit);
Reply<std::string> GetMode(const store::Store& store, const store::Scope& scope, bool inherit);

// `changes` is the request's body. Returns those that were understood.
Reply<Json> SetConfig(const Editor& editor, const store::Scope& scope, const Json& changes);
// Without `force`, IMPORT needs a scope without subjects.
Reply<std::string> SetMode(const Editor& editor, const store::Scope& scope, std::string_view mode,
                           bool force);

// Each returns the old value. With `inherit`, the scope need not have had its own.
Reply<Json> ClearConfig(const Editor& editor, const store::Scope& scope, bool inherit);
Reply<std::string> ClearMode(const Editor& editor, const store::Scope& scope, bool inherit,
                             bool recursive);

// Both config and mode.
Reply<void> ForgetSettings(store::Writer& writer, const store::Scope& scope);

// The mode in force, unless it is a read-only one.
Reply<std::string> RequireWritable(const store::Store& store, const store::Scope& scope);

}  // namespace weir::hub::confluent
