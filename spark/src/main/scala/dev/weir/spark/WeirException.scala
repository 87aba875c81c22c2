package dev.weir.spark

import org.apache.spark.SparkThrowable

import dev.weir.spark.kernel.Mismatch

/** A stable name for a kind of failure; docs/spark.md lists them. */
sealed abstract class ErrorClass(val name: String, val sqlState: String) extends Serializable {
  def apply(message: String, cause: Throwable = null): WeirException =
    new WeirException(this, message, cause, Nil)
}

object ErrorClass {
  case object WriteRejected extends ErrorClass("WEIR_WRITE_REJECTED", "23000")
  case object SchemaMismatch extends ErrorClass("WEIR_SCHEMA_MISMATCH", "42000")
  case object ProtectionChanged extends ErrorClass("WEIR_PROTECTION_CHANGED", "55000")
  case object TokenMisuse extends ErrorClass("WEIR_TOKEN_MISUSE", "0A000")
  case object UngovernedWrite extends ErrorClass("WEIR_UNGOVERNED_WRITE", "0A000")
  case object ConcurrentChange extends ErrorClass("WEIR_CONCURRENT_CHANGE", "40001")
  case object ContractUnavailable extends ErrorClass("WEIR_CONTRACT_UNAVAILABLE", "58030")
  case object ContractInvalid extends ErrorClass("WEIR_CONTRACT_INVALID", "F0000")
  case object KeyUnavailable extends ErrorClass("WEIR_KEY_UNAVAILABLE", "F0000")
  case object InvalidSetting extends ErrorClass("WEIR_INVALID_SETTING", "F0000")
  case object InvalidCommand extends ErrorClass("WEIR_INVALID_COMMAND", "42601")
  case object KernelUnavailable extends ErrorClass("WEIR_KERNEL_UNAVAILABLE", "58000")
}

/**
 * Every failure that Weir raises. Its message never holds a row's value.
 *
 * PySpark shows an IllegalArgumentException as its message, with its error class. It does the same
 * for an AnalysisException, but jobs catch that to mean "no such table", and then overwrite.
 */
final class WeirException(
    val kind: ErrorClass,
    detail: String,
    cause: Throwable,
    val mismatches: Seq[Mismatch])
    extends IllegalArgumentException(s"[${kind.name}] $detail", cause)
    with SparkThrowable {

  override def getErrorClass: String = kind.name
  def getCondition: String = kind.name
  override def getSqlState: String = kind.sqlState
}
