package dev.weir.spark.kernel

import java.nio.charset.StandardCharsets.UTF_8

import org.apache.spark.TaskContext
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.weir.SparkInternals

import dev.weir.spark.ErrorClass

/**
 * What a process needs to open a kernel of its own. It travels in tasks, so it holds no key: each
 * process finds those for itself, and proves with `stamps` that it found the driver's.
 */
final case class KernelSpec(
    contractFile: Array[Byte],
    fileName: String,
    objectName: String,
    schemaJson: String,
    credentialProviders: Option[String],
    keys: Seq[String] = Nil,
    stamps: Map[Int, String] = Map.empty) {

  def use[T](body: Kernel => T): T = {
    val kernel = new Kernel(this)
    try body(kernel)
    finally kernel.close()
  }

  /** A kernel that closes with the running task. */
  def openForTask(): Kernel = {
    val kernel = new Kernel(this)
    TaskContext.get().addTaskCompletionListener[Unit](_ => kernel.close())
    kernel
  }

  override def toString: String = fileName
}

/**
 * A contract in the C++ kernel, which holds all rule and cipher logic. For one thread at a time.
 */
final class Kernel private[kernel] (spec: KernelSpec) extends AutoCloseable {
  private val native = Native.instance

  // Zero once closed. Calls synchronize, because Spark may end a task from another thread.
  private var handle: Long = failingAs(ErrorClass.ContractInvalid) {
    native.open(
      spec.contractFile,
      utf8(spec.fileName),
      utf8(spec.objectName),
      utf8(spec.schemaJson))
  }

  private lazy val keysOffered: Unit = spec.credentialProviders.foreach { providers =>
    val conf = SparkInternals.hadoopConf()
    conf.set(Kernel.CredentialProviders, providers)
    for (name <- spec.keys;
      hex <- Option(conf.getPasswordFromCredentialProviders(s"weir.key.$name"))) {
      val bytes = hex.map(_.toByte)
      try call(native.offerKey(_, utf8(name), bytes))
      finally {
        java.util.Arrays.fill(bytes, 0.toByte)
        java.util.Arrays.fill(hex, ' ')
      }
    }
  }

  private lazy val keysVerified: Unit = spec.stamps.foreach { case (input, expected) =>
    if (stamp(input) != expected) {
      throw ErrorClass.KeyUnavailable(
        s"An executor's keys for ${spec.fileName} differ from the driver's.")
    }
  }

  def contract(schema: StructType): Contract = Contract.parse(call(native.plan), schema)

  /** A protected input's method, options and key fingerprint: equal stamps, equal tokens. */
  def stamp(input: Int): String = new String(withKeys(native.stamp(_, input)), UTF_8)

  def canSeal: Boolean = withKeys(native.canSeal)

  /** Pairs of (index of a value, rule that it breaks or counts towards). */
  def check(input: Int, values: Values): Array[Int] =
    call(native.check(_, input, values.count, values.nulls, values.data, values.offsets))

  /** A value that cannot be protected gives the empty string, which equals no stored token. */
  def tokenize(input: Int, values: Values): Strings = {
    keysVerified
    new Strings(
      values.count,
      withKeys(native.tokenize(_, input, values.count, values.nulls, values.data, values.offsets)))
  }

  def detokenize(input: Int, values: Values): Strings = {
    keysVerified
    new Strings(
      values.count,
      failingAs(ErrorClass.TokenMisuse) {
        call(native.detokenize(_, input, values.count, values.nulls, values.data, values.offsets))
      })
  }

  def seal(values: Values): Strings =
    new Strings(values.count, withKeys(native.seal(_, values.count, values.data, values.offsets)))

  def unseal(values: Values): Strings =
    new Strings(values.count, withKeys(native.unseal(_, values.count, values.data, values.offsets)))

  def holds(rule: Int, measured: String, total: Long): Boolean =
    failingAs(ErrorClass.ContractInvalid)(call(native.holds(_, rule, utf8(measured), total)))

  def tooManyFailed(failed: Long, rows: Long): Boolean = call(native.tooManyFailed(_, failed, rows))

  override def close(): Unit = synchronized {
    if (handle != 0) native.close(handle)
    handle = 0
  }

  private def call[T](function: Long => T): T = synchronized {
    if (handle == 0) throw new IllegalStateException("the kernel is closed")
    function(handle)
  }

  private def withKeys[T](function: Long => T): T = failingAs(ErrorClass.KeyUnavailable) {
    keysOffered
    call(function)
  }

  private def failingAs[T](kind: ErrorClass)(body: => T): T =
    try body
    catch { case error: KernelException => throw kind(error.getMessage) }

  private def utf8(text: String): Array[Byte] = text.getBytes(UTF_8)
}

object Kernel {
  private val CredentialProviders: String = "hadoop.security.credential.provider.path"
  val SealKey: String = "quarantine"

  def credentialProviders(spark: SparkSession): Option[String] =
    Option(spark.sessionState.newHadoopConf().get(CredentialProviders))
}
