#include "hub/observations/breaks.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/clock.h"
#include "base/encodings.h"
#include "base/text.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/moments.h"
#include "net/http.h"
#include "policy/report/report.h"
#include "policy/report/wording.h"
#include "store/sha256.h"

namespace weir::hub {
namespace {

bool IsBreak(const policy::Objection& objection) {
  return objection.rule == "incompatible" && !objection.subject.empty();
}

}  // namespace

Result<int64_t> RecordBreak(state::Database& state, std::string_view source,
                            const std::string& subject, std::string_view reason) {
  WEIR_RETURN_IF_ERROR(In("subject", CheckLineageName(subject)));
  return state.Run("INSERT INTO breaks VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                   {source, subject, store::Sha256(reason), NowMillis() / kMillisInDay});
}

Result<int64_t> RecordBreaks(state::Database& state, std::string_view source,
                             const policy::Ruling& ruling) {
  std::map<std::string, std::string> reasons;
  for (const policy::Objection& each : ruling.objections) {
    if (IsBreak(each)) reasons[each.subject] += Format("{}: {}\n", each.field, each.message);
  }
  int64_t count = 0;
  WEIR_RETURN_IF_ERROR(state.Transaction([&]() -> Status {
    for (const auto& [subject, reason] : reasons) {
      WEIR_ASSIGN_OR_RETURN(const int64_t added, RecordBreak(state, source, subject, reason));
      count += added;
    }
    return {};
  }));
  return count;
}

Status PostBreaks(const std::string& url, const policy::Ruling& ruling) {
  WEIR_ASSIGN_OR_RETURN(const net::Url server, net::ParseUrl(url));
  policy::Ruling breaks;
  std::ranges::copy_if(ruling.objections, std::back_inserter(breaks.objections), IsBreak);
  net::Request request{.method = "POST",
                       .url = net::WithPath(url, {"api", "v1", "analytics", "reports"}),
                       .headers = {{"Content-Type", "application/json"}},
                       .body = ToJson(policy::RulingAsJson(breaks)),
                       .repeatable = true};
  net::HttpOptions options{.credentials_url = url, .redirects = net::Redirects::kNone};
  if (const char* token = std::getenv("WEIR_TOKEN"); token != nullptr && !Trim(token).empty()) {
    options.credentials.push_back(net::BearerAuthorization(Trim(token)));
  }
  WEIR_ASSIGN_OR_RETURN(net::HttpClient client, net::HttpClient::Make(std::move(options)));
  WEIR_ASSIGN_OR_RETURN(const net::Response reply, client.Send(request));
  const Json answer = ParseJson(reply.body).value_or(Json());
  if (reply.ok() && answer["recorded"].is_number()) return {};
  constexpr size_t kLongestQuote = 200;
  const std::string why = answer["message"].is_string()
                              ? Abridge(answer["message"].text(), kLongestQuote)
                              : "not as a Weir server does";
  return Fail(ErrorKind::kIo, "{} answers HTTP {}: {}{}", server.Origin(), reply.status,
              policy::WithoutControls(why),
              reply.status == 401 ? "; the token is read from WEIR_TOKEN" : "");
}

}  // namespace weir::hub
