// The sources of weir.yaml, as an API's callers may see, define and try them.
#pragma once

#include "hub/service/registries.h"

namespace weir::hub {

// {types: [{type, title, platform, settings: [{name, kind, help, required}]}]}
Json DescribeSourceTypes();

// With no variable expanded.
Json DescribeSource(const Source& source);

// A `definition` is an entry of `sources`. See Permitted.
Result<Permitted<Submission>> DefineSource(const Submitter& by, const Json& definition,
                                           std::span<const std::string> hosts);

// See TestSource. With only a name, `definition` stands for the one in `config`.
Result<Permitted<Json>> TrySource(const Config& config, const Json& definition,
                                  std::span<const std::string> hosts);

// The one of that name; or without a name, all whose type or platform is `platform`; or all.
// kNotFound if there is none.
Result<std::vector<Source>> ChooseSources(const Config& config, std::string_view name,
                                          std::string_view platform);

// The same where there must be exactly one.
Result<Source> ChooseSource(const Config& config, std::string_view name, std::string_view platform);

}  // namespace weir::hub
