// What becomes of a value whose type changes.
#pragma once

#include <optional>

#include "formats/sql/type_writer.h"

namespace weir::migrate {

// From the mildest to the gravest.
enum class Fit {
  kSame,
  kSafe,   // every value has a place
  kLossy,  // a value may be dropped, rounded or refused
};

// The types between which databases have the same casts.
enum class Family { kBoolean, kNumber, kText, kBytes, kUuid, kMoment, kJson, kOther };

Family FamilyOf(const sql::WrittenType& type);

// The name of a type that the model only approximates, such as inet; else empty.
std::string Flavor(const sql::WrittenType& type);

// For types that are not nested. Nothing if no cast leads from one to the other.
std::optional<Fit> ScalarFit(const sql::WrittenType& from, const sql::WrittenType& to,
                             sql::Dialect dialect);

// Whether the dialect can change the type where the values lie, without a copy of the column.
bool WidensInPlace(const sql::WrittenType& from, const sql::WrittenType& to, sql::Dialect dialect);

}  // namespace weir::migrate
