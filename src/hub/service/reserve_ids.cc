#include "hub/service/reserve_ids.h"

namespace weir::hub {

Result<Reservation> ReserveIds(const Submitter& by, int count, const std::string& note) {
  int first = 0;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(first, writer.ReserveIds(count, note));
    return count == 1 ? Format("Reserve the id {}", first)
                      : Format("Reserve the ids {} to {}", first, first + count - 1);
  };
  Reservation reservation;
  WEIR_ASSIGN_OR_RETURN(reservation.submission, Submit(by, "ids", operation));
  for (int i = 0; i < count; ++i) reservation.ids.push_back(first + i);
  return reservation;
}

}  // namespace weir::hub
