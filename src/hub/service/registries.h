// The regions and sources of weir.yaml, as an API's callers may see, define and try them.
#pragma once

#include <span>
#include <string>

#include "hub/service/submit.h"

namespace weir::hub {

// An Operation that adds a named entry to a list of weir.yaml, unless it is there already.
Result<std::string> AppendToSettings(store::Writer& writer, std::string_view list,
                                     const Json& entry);

// {registries: [{name, kind, url, context, ids}]}, with no variable expanded.
Json DescribeRegistries(const Config& config);

// A `definition` is an entry of `regions`, or with `kind: source` of `sources`. These two refuse,
// with the reason in `forbidden`, a registry that would make the server reach a host that is not
// among `hosts`, read a file, or give away a variable that is not meant for that host.
template <typename T>
struct Permitted {
  std::string forbidden;
  T value;
};

Result<Permitted<Submission>> DefineRegistry(const Submitter& by, const Json& definition,
                                             std::span<const std::string> hosts);

// See TestRegistry. With only a name, `definition` stands for the one in `config`.
Result<Permitted<Json>> TryRegistry(const Config& config, const Json& definition,
                                    std::span<const std::string> hosts);

}  // namespace weir::hub
