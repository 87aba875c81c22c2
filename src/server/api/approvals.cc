#include "hub/service/proposals.h"
#include "server/api/handlers.h"

namespace weir::server::api {

Result<Response> ListApprovals(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Json list,
                        hub::DescribeApprovals(call.api.registry, call.Query("branch")));
  return JsonResponse(list);
}

Result<Response> Approve(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body,
                        Section::Of(call.body, {"branch", "item", "stage", "signature"}));
  hub::SignedApproval approval;
  WEIR_ASSIGN_OR_RETURN(approval.branch, body.RequiredText("branch"));
  WEIR_ASSIGN_OR_RETURN(approval.item, body.RequiredText("item"));
  WEIR_ASSIGN_OR_RETURN(approval.stage, body.RequiredText("stage"));
  WEIR_ASSIGN_OR_RETURN(approval.signature, body.RequiredText("signature"));
  WEIR_ASSIGN_OR_RETURN(const Json item, hub::SubmitApproval(call.submitter(), approval));
  return JsonResponse(item, 201);
}

}  // namespace weir::server::api
