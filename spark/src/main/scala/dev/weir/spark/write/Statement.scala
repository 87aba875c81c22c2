package dev.weir.spark.write

import scala.util.control.NonFatal

import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.types.StructType

import dev.weir.spark.{ErrorClass, Log, WeirException}
import dev.weir.spark.plan.Assignments
import dev.weir.spark.report.{Enforcement, Outcome, Preview, WriteId, WriteMetrics}
import dev.weir.spark.table.{Binding, GovernedTable, Seal, Stamping}

/** A statement that fits its contract, with its expressions rewritten. */
trait Planned {

  /** The verdicts on its rows, if it has any. It writes nothing. */
  def judge(): Option[Outcome]

  def write(enforcement: Enforcement): Seq[Row]
}

/** A statement that changes a governed table. Each kind says how to plan it; the rest is shared. */
abstract class Statement(val spark: SparkSession, val table: GovernedTable) {
  def operation: String

  /** The table's schema once the statement has evolved it. */
  def schemaAfter: StructType = table.metadata.schema

  /** What makes it idempotent, as Delta's `txnAppId` and `txnVersion`. */
  protected def transaction: Option[(String, Long)] = WriteId.sessionTransaction(spark)

  /** Throws if the statement cannot be governed. It reads no row of the statement's. */
  protected def plan(binding: Binding): Planned

  /** For the column lineage in its report. */
  protected def assignments: Assignments

  /** Runs the statement as it was given. */
  protected def runPlain(): Seq[Row]

  /** Whether it depends on the table's tokens being those of the contract and keys. */
  protected def needsTokens(binding: Binding): Boolean = true

  /** Loaded once for EXPLAIN and the write. A failure is not kept, so the write meets it too. */
  final lazy val loaded: Binding = new Binding(spark, table, schemaAfter)

  final def run(metrics: WriteMetrics): Seq[Row] = {
    val enforcement = new Enforcement(spark, table, operation, transaction, metrics, assignments)
    enforcement.run(if (table.observes) observe(enforcement) else enforce(enforcement))
  }

  /** A dry run. An observed table holds clear values, so its rows are judged without tokens. */
  final def preview(): Preview = {
    var binding = Option.empty[Binding]
    try {
      binding = Some(
        if (table.observes) new Binding(spark, table, schemaAfter, withTokens = false) else loaded)
      val refusal = if (table.observes) refusalWithTokens() else None
      Preview(operation, binding, checked(binding.get).judge(), refusal)
    } catch { case refusal: WeirException => Preview(operation, binding, None, Some(refusal)) }
  }

  private def enforce(enforcement: Enforcement): Seq[Row] = {
    val planned = checked(enforcement.under(loaded))
    if (!table.isSealed) {
      Log.warn(
        "table_not_sealed",
        table.name,
        "A job without Weir can still write to this table. WEIR ADOPT seals it.")
    }
    Seal.permitting(planned.write(enforcement))
  }

  private def checked(binding: Binding): Planned = {
    val planned = plan(binding)
    if (needsTokens(binding)) new Stamping(binding).requireUnchanged()
    planned
  }

  /** Observing must not fail a write that would have succeeded. */
  private def observe(enforcement: Enforcement): Seq[Row] = {
    if (table.isSealed || table.holdsTokens) throw Guards.cannotObserve(table)
    if (!table.hasApplied(transaction)) {
      try enforcement.observe(preview())
      catch {
        case NonFatal(error) =>
          enforcement.annotate(s"It could not be checked: ${Enforcement.describe(error)}")
      }
    }
    TransactionWatch(table, enforcement.watch)(runPlain())
  }

  /** Why the statement would be refused once the table holds tokens. Only the keys can tell. */
  private def refusalWithTokens(): Option[WeirException] =
    try {
      plan(loaded)
      None
    } catch { case error: WeirException => Some(error).filter(_.kind == ErrorClass.TokenMisuse) }
}
