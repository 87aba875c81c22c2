// The methods of dev.weir.spark.kernel.Native. They only convert: see Kernel for what each does.
//
// Text crosses as UTF-8 in byte[]. A column of text returns as its little-endian int32 offsets,
// counted from their own end, and then its bytes.
#include <jni.h>

#include <exception>
#include <limits>
#include <type_traits>

#include "jni/kernel/kernel.h"
#include "jni/kernel/plan_json.h"

namespace weir::jni {
namespace {

// Null counts as empty.
template <typename Array>
class JavaArray final : public ForeignArray {
 public:
  JavaArray(JNIEnv* env, Array array) : env_(env), array_(array) {}

  size_t size_bytes() const override {
    return array_ == nullptr ? 0 : env_->GetArrayLength(array_) * sizeof(Element);
  }

  void CopyTo(std::span<std::byte> out) const override {
    const auto count = static_cast<jsize>(out.size() / sizeof(Element));
    auto* elements = reinterpret_cast<Element*>(out.data());
    if constexpr (kHoldsInts) {
      env_->GetIntArrayRegion(array_, 0, count, elements);
    } else {
      env_->GetByteArrayRegion(array_, 0, count, elements);
    }
  }

 private:
  static constexpr bool kHoldsInts = std::is_same_v<Array, jintArray>;
  using Element = std::conditional_t<kHoldsInts, jint, jbyte>;

  JNIEnv* env_;
  Array array_;
};

std::string ToText(JNIEnv* env, jbyteArray bytes) {
  const JavaArray array(env, bytes);
  std::string text(array.size_bytes(), '\0');
  if (!text.empty()) array.CopyTo(std::as_writable_bytes(std::span(text)));
  return text;
}

// Null, with an OutOfMemoryError pending, if the JVM has no room.
Result<jbyteArray> ToBytes(JNIEnv* env, std::span<const char> head,
                           std::span<const char> tail = {}) {
  if (head.size() + tail.size() > std::numeric_limits<jsize>::max()) {
    return Fail(ErrorKind::kLimit, "a batch of values is beyond the limit of 2 GiB");
  }
  jbyteArray array = env->NewByteArray(static_cast<jsize>(head.size() + tail.size()));
  jsize start = 0;
  for (const std::span<const char> part : {head, tail}) {
    if (array == nullptr || part.empty()) continue;
    const auto size = static_cast<jsize>(part.size());
    env->SetByteArrayRegion(array, start, size, reinterpret_cast<const jbyte*>(part.data()));
    start += size;
  }
  return array;
}

Result<jbyteArray> ToBytes(JNIEnv* env, const Result<const TextColumn*>& column) {
  WEIR_RETURN_IF_ERROR(column);
  const std::span<const int32_t> offsets = (*column)->offsets;
  return ToBytes(env, {reinterpret_cast<const char*>(offsets.data()), offsets.size_bytes()},
                 (*column)->bytes);
}

// Where a step fails, the JVM's own exception is pending instead.
void Throw(JNIEnv* env, std::string_view message) {
  if (env->ExceptionCheck()) return;
  jclass type = env->FindClass("dev/weir/spark/kernel/KernelException");
  if (type == nullptr) return;
  jmethodID constructor = env->GetMethodID(type, "<init>", "([B)V");
  if (constructor == nullptr) return;
  jbyteArray text = ToBytes(env, message).value_or(nullptr);
  if (text == nullptr) return;
  jobject exception = env->NewObject(type, constructor, text);
  if (!env->ExceptionCheck()) env->Throw(static_cast<jthrowable>(exception));
}

// The one barrier: neither an Error nor a C++ exception gets past it.
template <typename Body>
auto Guarded(JNIEnv* env, Body body) noexcept {
  using Value = std::invoke_result_t<Body>::value_type;
  try {
    Result<Value> result = body();
    if (result) return *result;
    Throw(env, result.error().message);
  } catch (const std::exception& error) {
    Throw(env, error.what());
  } catch (...) {
    Throw(env, "the kernel failed");
  }
  return Value();
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a pointer.
Kernel* FromHandle(jlong handle) { return reinterpret_cast<Kernel*>(handle); }

template <typename Body>
auto WithKernel(JNIEnv* env, jlong handle, Body body) noexcept {
  return Guarded(env, [&]() -> std::invoke_result_t<Body, Kernel&> {
    if (handle == 0) return Invalid("the kernel is closed");
    return body(*FromHandle(handle));
  });
}

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WEIR_NATIVE(type, name) \
  extern "C" JNIEXPORT type JNICALL Java_dev_weir_spark_kernel_Native_##name

WEIR_NATIVE(jlong, open)(JNIEnv* env, jobject, jbyteArray contract, jbyteArray file_name,
                         jbyteArray object, jbyteArray table_schema) {
  return Guarded(env, [&]() -> Result<jlong> {
    IsolateOpenSsl();
    WEIR_ASSIGN_OR_RETURN(auto kernel,
                          Kernel::Open(ToText(env, contract), ToText(env, file_name),
                                       ToText(env, object), ToText(env, table_schema)));
    return reinterpret_cast<jlong>(kernel.release());
  });
}

WEIR_NATIVE(void, close)(JNIEnv*, jobject, jlong handle) { delete FromHandle(handle); }

WEIR_NATIVE(jbyteArray, plan)(JNIEnv* env, jobject, jlong handle) {
  return WithKernel(
      env, handle, [&](Kernel& kernel) { return ToBytes(env, ToJson(PlanToJson(kernel.plan()))); });
}

WEIR_NATIVE(void, offerKey)(JNIEnv* env, jobject, jlong handle, jbyteArray name, jbyteArray hex) {
  WithKernel(env, handle, [&](Kernel& kernel) -> Status {
    std::string secret = ToText(env, hex);
    kernel.OfferKey(ToText(env, name), secret);
    Wipe(secret);
    return {};
  });
}

WEIR_NATIVE(jbyteArray, stamp)(JNIEnv* env, jobject, jlong handle, jint column) {
  return WithKernel(env, handle, [&](Kernel& kernel) -> Result<jbyteArray> {
    WEIR_ASSIGN_OR_RETURN(const std::string stamp, kernel.Stamp(column));
    return ToBytes(env, stamp);
  });
}

WEIR_NATIVE(jboolean, canSeal)(JNIEnv* env, jobject, jlong handle) {
  return WithKernel(env, handle, [](Kernel& kernel) { return kernel.CanSeal(); });
}

WEIR_NATIVE(jintArray, check)(JNIEnv* env, jobject, jlong handle, jint column, jint count,
                              jbyteArray nulls, jbyteArray data, jintArray offsets) {
  return WithKernel(env, handle, [&](Kernel& kernel) -> Result<jintArray> {
    const JavaArray flags(env, nulls);
    WEIR_ASSIGN_OR_RETURN(
        const std::vector<int32_t> pairs,
        kernel.Check(column, {count, &flags, JavaArray(env, data), JavaArray(env, offsets)}));
    const auto size = static_cast<jsize>(pairs.size());
    jintArray array = env->NewIntArray(size);
    if (array != nullptr && size > 0) env->SetIntArrayRegion(array, 0, size, pairs.data());
    return array;
  });
}

WEIR_NATIVE(jbyteArray, tokenize)(JNIEnv* env, jobject, jlong handle, jint column, jint count,
                                  jbyteArray nulls, jbyteArray data, jintArray offsets) {
  return WithKernel(env, handle, [&](Kernel& kernel) {
    const JavaArray flags(env, nulls);
    return ToBytes(env, kernel.Tokenize(column, {count, &flags, JavaArray(env, data),
                                                 JavaArray(env, offsets)}));
  });
}

WEIR_NATIVE(jbyteArray, detokenize)(JNIEnv* env, jobject, jlong handle, jint column, jint count,
                                    jbyteArray nulls, jbyteArray data, jintArray offsets) {
  return WithKernel(env, handle, [&](Kernel& kernel) {
    const JavaArray flags(env, nulls);
    return ToBytes(env, kernel.Detokenize(column, {count, &flags, JavaArray(env, data),
                                                   JavaArray(env, offsets)}));
  });
}

WEIR_NATIVE(jbyteArray, seal)(JNIEnv* env, jobject, jlong handle, jint count, jbyteArray data,
                              jintArray offsets) {
  return WithKernel(env, handle, [&](Kernel& kernel) {
    return ToBytes(env,
                   kernel.Seal({count, nullptr, JavaArray(env, data), JavaArray(env, offsets)}));
  });
}

WEIR_NATIVE(jbyteArray, unseal)(JNIEnv* env, jobject, jlong handle, jint count, jbyteArray data,
                                jintArray offsets) {
  return WithKernel(env, handle, [&](Kernel& kernel) {
    return ToBytes(env,
                   kernel.Unseal({count, nullptr, JavaArray(env, data), JavaArray(env, offsets)}));
  });
}

WEIR_NATIVE(jboolean, holds)(JNIEnv* env, jobject, jlong handle, jint rule, jbyteArray measured,
                             jlong total) {
  return WithKernel(env, handle, [&](Kernel& kernel) {
    return kernel.Holds(rule, ToText(env, measured), total);
  });
}

WEIR_NATIVE(jboolean, tooManyFailed)(JNIEnv* env, jobject, jlong handle, jlong failed, jlong rows) {
  return WithKernel(env, handle, [&](Kernel& kernel) -> Result<bool> {
    return kernel.TooManyFailed(failed, rows);
  });
}

}  // namespace weir::jni
