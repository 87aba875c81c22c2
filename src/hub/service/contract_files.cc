#include "hub/service/contract_files.h"

#include <algorithm>

#include "base/text.h"
#include "base/yaml.h"
#include "hub/gate/docket.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

using gate::kContractSuffix;

// The id must not lead out of the folder, on any system that clones the store.
Result<std::string> PathOf(const std::string& id) {
  constexpr size_t kLongest = 200;
  const auto is_unfit = [](unsigned char c) {
    return c < ' ' || c == 0x7f || std::string_view(R"(/\:*?"<>|)").contains(static_cast<char>(c));
  };
  if (id.empty() || id.size() > kLongest || id[0] == '.' || std::ranges::any_of(id, is_unfit)) {
    return Invalid(
        R"(a contract's id names its file: 1 to {} bytes, no leading dot, and none of /\:*?"<>|)",
        kLongest);
  }
  return Format("{}/{}{}", store::kContractFolder, id, kContractSuffix);
}

Result<std::string> TextOf(const store::Store& store, const std::string& id) {
  WEIR_ASSIGN_OR_RETURN(const std::string path, PathOf(id));
  const Result<std::string> bytes = store.File(path);
  if (!bytes && bytes.error().kind == ErrorKind::kNotFound) {
    return Fail(ErrorKind::kNotFound, "there is no contract '{}'", id);
  }
  return In(path, bytes.and_then(DecodeText));
}

// A file that is not YAML is still listed: the gate is where it is judged.
Json Summary(const std::string& id, std::string_view text) {
  const Json tree = ParseYaml(text).value_or(Json());
  return Json::Object({{"id", id},
                       {"version", tree["version"].text()},
                       {"status", tree["status"].text()},
                       {"path", *PathOf(id)}});
}

}  // namespace

Result<Json> DescribeContracts(const store::Store& store) {
  WEIR_ASSIGN_OR_RETURN(const store::Listing listing,
                        store.List(std::string(store::kContractFolder)));
  Json contracts = Json::Array();
  for (const std::string& name : listing.files) {
    if (!name.ends_with(kContractSuffix) || !IsUtf8(name)) continue;
    const std::string id = name.substr(0, name.size() - kContractSuffix.size());
    if (!PathOf(id)) continue;
    const Result<std::string> text = TextOf(store, id);
    if (!text && text.error().kind == ErrorKind::kIo) return std::unexpected(text.error());
    contracts.Push(Summary(id, text.value_or("")));
  }
  return Json::Object({{"contracts", std::move(contracts)}});
}

Result<Json> DescribeContract(const store::Store& store, const std::string& id) {
  WEIR_ASSIGN_OR_RETURN(std::string text, TextOf(store, id));
  Json report = Summary(id, text);
  report.Add("contract", std::move(text));
  return report;
}

Result<PutContract> SubmitContract(const Submitter& by, std::string_view bytes) {
  WEIR_ASSIGN_OR_RETURN(const std::string text, In("contract", DecodeText(bytes)));
  WEIR_ASSIGN_OR_RETURN(const Json tree, In("contract", ParseYaml(text)));
  const std::string& id = tree["id"].text();
  WEIR_ASSIGN_OR_RETURN(const std::string path, PathOf(id));
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    const Result<std::string> before = TextOf(writer.store(), id);
    if (before == text) return "";
    writer.Put(path, text);
    return Format("{} the contract {}", before ? "Change" : "Add", id);
  };
  WEIR_ASSIGN_OR_RETURN(Submission submission, Submit(by, id, operation));
  return PutContract{id, std::move(submission)};
}

Result<Submission> WithdrawContract(const Submitter& by, const std::string& id) {
  return Submit(by, id, [&](store::Writer& writer) -> Result<std::string> {
    WEIR_RETURN_IF_ERROR(TextOf(writer.store(), id));
    writer.Put(*PathOf(id), std::nullopt);
    return Format("Withdraw the contract {}", id);
  });
}

}  // namespace weir::hub
