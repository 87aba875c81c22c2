package dev.weir.spark.kernel

import java.nio.charset.StandardCharsets.UTF_8
import java.nio.file.{Files, StandardCopyOption}
import java.util.Locale

import scala.util.control.NonFatal

import dev.weir.spark.ErrorClass

/** Thrown by the C++ side, whose text is standard UTF-8 rather than JNI's own kind. */
final class KernelException(utf8: Array[Byte]) extends RuntimeException(new String(utf8, UTF_8))

/** The C++ kernel's entry points; src/jni describes them. Only [[Kernel]] calls these. */
private[kernel] final class Native {
  private type Bytes = Array[Byte]

  @native def open(contract: Bytes, fileName: Bytes, objectName: Bytes, schema: Bytes): Long
  @native def close(handle: Long): Unit
  @native def plan(handle: Long): Bytes
  @native def offerKey(handle: Long, name: Bytes, hex: Bytes): Unit
  @native def stamp(handle: Long, column: Int): Bytes
  @native def canSeal(handle: Long): Boolean
  @native def holds(handle: Long, rule: Int, measured: Bytes, total: Long): Boolean
  @native def tooManyFailed(handle: Long, failed: Long, rows: Long): Boolean
  @native def seal(handle: Long, count: Int, data: Bytes, offsets: Array[Int]): Bytes
  @native def unseal(handle: Long, count: Int, data: Bytes, offsets: Array[Int]): Bytes

  @native def check(
      handle: Long,
      column: Int,
      count: Int,
      nulls: Bytes,
      data: Bytes,
      offsets: Array[Int]): Array[Int]

  @native def tokenize(
      handle: Long,
      column: Int,
      count: Int,
      nulls: Bytes,
      data: Bytes,
      offsets: Array[Int]): Bytes

  @native def detokenize(
      handle: Long,
      column: Int,
      count: Int,
      nulls: Bytes,
      data: Bytes,
      offsets: Array[Int]): Bytes
}

private[kernel] object Native {

  /** Loads the library from the jar on first use. A failure fails each write that needs it. */
  lazy val instance: Native = {
    val platform = s"${sys.props("os.name").toLowerCase(Locale.ROOT)}/${sys.props("os.arch")}"
    val library = Option(getClass.getResourceAsStream(s"$platform/libweir_jni.so")).getOrElse {
      throw ErrorClass.KernelUnavailable(s"Weir's jar has no kernel for $platform.")
    }
    try {
      val file = Files.createTempFile("libweir_jni", ".so")
      try {
        Files.copy(library, file, StandardCopyOption.REPLACE_EXISTING)
        System.load(file.toAbsolutePath.toString)
      } finally Files.deleteIfExists(file)
      new Native
    } catch {
      case error @ (NonFatal(_) | _: UnsatisfiedLinkError) =>
        throw ErrorClass.KernelUnavailable(
          s"Weir's kernel did not load: $error. java.io.tmpdir must allow executable files.",
          error)
    } finally library.close()
  }
}
