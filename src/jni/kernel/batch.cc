#include "jni/kernel/batch.h"

#include <algorithm>

namespace weir::jni {
namespace {

template <typename T>
Result<std::span<const T>> Copy(const ForeignArray& from, size_t count, std::vector<T>& buffer,
                                std::string_view name) {
  if (from.size_bytes() < count * sizeof(T)) return Invalid("the batch is short of {}", name);
  if (buffer.size() < count) buffer.resize(count);
  const std::span<T> part(buffer.data(), count);
  if (count > 0) from.CopyTo(std::as_writable_bytes(part));
  return part;
}

}  // namespace

Result<ColumnView> BatchBuffers::Load(const Batch& batch, Encoding encoding) {
  if (batch.count < 0) return Invalid("the batch has a negative count");
  ColumnView view{.size = static_cast<size_t>(batch.count)};
  if (batch.nulls != nullptr) {
    WEIR_ASSIGN_OR_RETURN(view.nulls, Copy(*batch.nulls, view.size, nulls_, "nulls"));
  }
  if (encoding == Encoding::kBytes) {
    WEIR_RETURN_IF_ERROR(LoadText(batch, view));
  } else if (encoding == Encoding::kReal) {
    WEIR_ASSIGN_OR_RETURN(view.reals, Copy(batch.data, view.size, reals_, "data"));
  } else if (encoding == Encoding::kDecimal) {
    WEIR_ASSIGN_OR_RETURN(view.decimals, Copy(batch.data, view.size, decimals_, "data"));
  } else if (encoding != Encoding::kPresence) {
    WEIR_ASSIGN_OR_RETURN(view.integers, Copy(batch.data, view.size, integers_, "data"));
  }
  return view;
}

Status BatchBuffers::LoadText(const Batch& batch, ColumnView& view) {
  WEIR_ASSIGN_OR_RETURN(view.offsets, Copy(batch.offsets, view.size + 1, offsets_, "offsets"));
  if (view.offsets.front() < 0 || !std::ranges::is_sorted(view.offsets)) {
    return Invalid("the batch's offsets do not ascend from 0 or more");
  }
  WEIR_ASSIGN_OR_RETURN(const auto bytes, Copy(batch.data, view.offsets.back(), bytes_, "data"));
  view.bytes = {bytes.data(), bytes.size()};
  return {};
}

}  // namespace weir::jni
