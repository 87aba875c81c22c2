#include "hub/service/contract_files.h"
#include "hub/service/released.h"
#include "server/api/handlers.h"
#include "server/api/schema_body.h"

namespace weir::server::api {

Result<Response> ListContracts(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Json list,
                        call.api.registry.Current().and_then(hub::DescribeContracts));
  return JsonResponse(list);
}

Result<Response> GetContract(const Call& call) {
  const auto read = [&](const store::Store& store) {
    return hub::DescribeContract(store, call.Parameter("id"));
  };
  WEIR_ASSIGN_OR_RETURN(const Json contract, hub::FindReleased(call.api.registry, read));
  return JsonResponse(contract);
}

Result<Response> PutContract(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"contract"}));
  WEIR_ASSIGN_OR_RETURN(const std::string text, ReadDocument(body, "contract"));
  WEIR_ASSIGN_OR_RETURN(const hub::PutContract put, hub::SubmitContract(call.submitter(), text));
  return SubmissionResponse(put.submission, Json::Object({{"id", put.id}}));
}

Result<Response> WithdrawContract(const Call& call) {
  const std::string id = call.Parameter("id");
  WEIR_ASSIGN_OR_RETURN(const hub::Submission done, hub::WithdrawContract(call.submitter(), id));
  Response response = SubmissionResponse(done, Json::Object({{"id", id}}));
  if (response.status == 201) response.status = 200;  // nothing was created
  return response;
}

}  // namespace weir::server::api
