#include "hub/graph/contract_marks.h"

#include <algorithm>

#include "base/text.h"
#include "base/yaml.h"
#include "hub/gate/docket.h"
#include "policy/contracts/judge.h"
#include "schema/spelling.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

// A Contract holds only what is enforced, so classifications come from the file's tree.
void AddClassifications(const Json& object, std::map<std::string, ColumnMark>& marks) {
  std::vector<std::pair<const Json*, std::string>> pending = {{&object, ""}};
  while (!pending.empty()) {
    const auto [tree, path] = std::move(pending.back());
    pending.pop_back();
    if (const std::string& stated = (*tree)["classification"].text(); !stated.empty()) {
      marks[ToLower(path)].classification = stated;
    }
    for (const Json& property : (*tree)["properties"].items()) {
      const char* key = property["physicalName"].is_null() ? "name" : "physicalName";
      pending.emplace_back(&property, FieldPath(path, property[key].text()));
    }
    if (const Json* items = tree->Find("items")) pending.emplace_back(items, ElementPath(path));
  }
}

Status AddContractMarks(std::string_view bytes, ContractMarks& all) {
  WEIR_ASSIGN_OR_RETURN(const policy::ContractFile contract, policy::ReadContractFile(bytes));
  WEIR_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  WEIR_ASSIGN_OR_RETURN(const Json tree, ParseYaml(text));
  const std::vector<Json>& trees = tree["schema"].items();
  for (size_t i = 0; i < std::min(contract.objects.size(), trees.size()); ++i) {
    std::vector<std::string> tables = {contract.objects[i].table};
    if (contract.objects.size() == 1) tables.push_back(contract.id);
    for (const std::string& table : tables) {
      std::map<std::string, ColumnMark>& marks = all[ToLower(table)];
      AddClassifications(trees[i], marks);
      for (const std::string& path : policy::ProtectedPaths(contract, contract.objects[i].name)) {
        marks[ToLower(path)].is_protected = true;
      }
    }
  }
  return {};
}

}  // namespace

Result<ContractMarks> ReadContractMarks(const store::Store& store,
                                        std::vector<std::string>& warnings) {
  ContractMarks marks;
  WEIR_ASSIGN_OR_RETURN(const auto listing, store.List(std::string(store::kContractFolder)));
  for (const std::string& name : listing.files) {
    if (!name.ends_with(gate::kContractSuffix)) continue;
    const std::string path = Format("{}/{}", store::kContractFolder, name);
    WEIR_ASSIGN_OR_RETURN(const std::string bytes, store.File(path));
    if (const Status read = In(path, AddContractMarks(bytes, marks)); !read) {
      warnings.push_back(read.error().message);
    }
  }
  return marks;
}

}  // namespace weir::hub
