// The forms that a table's version has beside its own. They are never read back.
#pragma once

#include <map>
#include <string>

#include "formats/formats.h"
#include "store/store.h"

namespace weir::hub {

struct DerivedForms {
  std::map<std::string, std::string> texts;  // by format
  Json avro_losses = Json::Array();
};

bool IsTable(const Document& document, const store::Subject& subject);

// Whether one version of the subject may be in the one format and the next in the other. A table of
// Unity Catalog is stored in both of its forms, and a proposal may start from either.
bool AreFormsOfOneTable(const store::Subject& subject, std::string_view a, std::string_view b);

// Avro that is ready for Kafka: named after the table, with its source in the record's doc. In
// Unity Catalog also Iceberg, unless that is the table's own form.
Result<DerivedForms> DeriveForms(Schema table, const store::Subject& subject);

}  // namespace weir::hub
