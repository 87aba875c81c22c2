package dev.weir.spark.report

import java.time.{Duration, Instant}

import scala.util.control.NonFatal

import org.apache.spark.SparkThrowable
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.CurrentUserContext
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.catalyst.plans.logical.Limit
import org.apache.spark.sql.delta.OptimisticTransaction
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.{ErrorClass, Log, Settings, WeirException}
import dev.weir.spark.plan.Assignments
import dev.weir.spark.stage.Judged
import dev.weir.spark.table.{Binding, GovernedTable, WeirServer}

/**
 * One run of a governed statement: it rejects or quarantines, and afterwards reports.
 *
 * Two tables cannot commit together. Quarantine goes first, so that no row is lost. The audit row
 * goes last, and never fails a write that has committed.
 */
final class Enforcement(
    spark: SparkSession,
    table: GovernedTable,
    operation: String,
    transaction: Option[(String, Long)],
    metrics: WriteMetrics,
    assignments: => Assignments = Assignments()) {
  import Enforcement.describe

  private val settings = new Settings(spark)
  private val id = WriteId.of(table, transaction)
  private val quarantine = new Quarantine(spark, table, id)
  private val startedAt = Instant.now()
  private var binding: Option[Binding] = None
  private var outcome: Option[Outcome] = None
  private var refusals: Seq[Broken] = Nil
  private var note: Option[String] = None
  private val success = if (table.observes) "observed" else "committed"
  @volatile private var deltaVersion: Option[Long] = None

  /** Runs the whole statement. One that Delta skips as a replay never gets to [[enforce]]. */
  def run[T](statement: => T): T = {
    val result =
      try statement
      catch {
        case NonFatal(error) =>
          failed(error)
          throw error
      }
    if (outcome.isDefined || note.isDefined || deltaVersion.isDefined) {
      report(
        success,
        note.orElse(
          outcome.filter(_.rowsHeld > 0).map(_ => s"Quarantined rows: ${quarantine.query}")))
    }
    result
  }

  /** The audit row's `message`. */
  def annotate(message: String): Unit = note = Some(message)

  /** Records what enforcing would have done, in place of doing it. */
  def observe(preview: Preview): Unit = {
    binding = preview.binding
    outcome = preview.outcome
    refusals = preview.refusal.toSeq.flatMap(Broken.by)
    note = Some(preview.message)
  }

  def under(contract: Binding): Binding = {
    binding = Some(contract)
    contract
  }

  /** Notes the version that `txn` commits. */
  def watch(txn: OptimisticTransaction): Unit =
    txn.registerPostCommitHook(Shim.onCommit(version => deltaVersion = Some(version)))

  /**
   * Throws if the contract rejects the write. Otherwise the rows that are held are in quarantine.
   */
  def enforce(verdicts: Outcome): Unit = {
    outcome = Some(verdicts)
    binding.foreach(_.rememberContract())
    verdicts.rejection.foreach(reject(verdicts, _))
    val held = verdicts.parts.map(_.judged).filter(_.staged.tally.held > 0).map { judged =>
      val files = spark.sparkContext.defaultParallelism.toLong
        .min(judged.staged.tally.held / 1000) + judged.staged.tally.held / 1000000
      new QuarantineRows(judged.stager, id.value)
        .from(judged.staged.held)
        .coalesce(files.max(1).toInt)
    }
    quarantine.replaceWith(held.reduceOption(_.union(_)))
  }

  private def reject(verdicts: Outcome, rejection: Rejection): Nothing = {
    val sample = verdicts.parts
      .map(_.judged)
      .find(judged => rejection.rules.exists(judged.staged.tally.byRule(_) > 0))
    val whereToLook = sample.filter(_ => settings.rejectSample > 0).fold("") { judged =>
      try {
        storeSample(judged, rejection.rules)
        s"\nUp to ${settings.rejectSample} of the failed rows: ${quarantine.query}"
      } catch { case NonFatal(error) => s"\nNo sample of them could be stored: ${describe(error)}" }
    }
    throw ErrorClass.WriteRejected(
      verdicts.explain(operation, rejection) + "\nNothing was written." + whereToLook)
  }

  private def storeSample(judged: Judged, rules: Set[Int]): Unit = {
    val failed = judged.staged.select(settings.rejectSample.toLong)((batch, i) =>
      batch.failures(i) != null && batch.failures(i).exists(rules))
    quarantine.replaceWith(
      Some(
        new QuarantineRows(judged.stager, id.value)
          .from(Limit(Literal(settings.rejectSample), failed))))
  }

  private def failed(error: Throwable): Unit = error match {
    case _ if deltaVersion.isDefined => report(success, note)
    case refusal: WeirException if Enforcement.Rejections(refusal.kind) =>
      if (refusal.kind != ErrorClass.WriteRejected) refusals = Broken.by(refusal)
      report("rejected", Some(refusal.getMessage))
    case _ =>
      // The job's next try will quarantine the rows again. After an I/O error they stay: it may have committed.
      val didNotCommit =
        error.isInstanceOf[SparkThrowable] && !error.isInstanceOf[java.io.IOException]
      if (didNotCommit && outcome.isDefined)
        safely("quarantine_not_withdrawn")(quarantine.replaceWith(None))
      report("failed", Some(describe(error)))
  }

  private def report(result: String, message: Option[String]): Unit = {
    val record = AuditRecord(
      id.value,
      table.name,
      operation,
      table.contractReference.takeWhile(_ != '#'),
      binding.map(_.contract.version),
      deltaVersion,
      Option(CurrentUserContext.CURRENT_USER.get).getOrElse(spark.sparkContext.sparkUser),
      startedAt,
      Duration.between(startedAt, Instant.now()).toMillis,
      result,
      outcome.fold(0L)(_.rowsChecked),
      outcome.fold(0L)(_.rowsFailed),
      refusals ++ outcome.toSeq.flatMap(_.broken),
      message
    )
    val isClean = result == success && record.broken.isEmpty
    if (isClean) Log.info(record.toJson) else Log.warn(record.toJson)
    val held = outcome.filter(_ => result == "committed").fold(0L)(_.rowsHeld)
    metrics.post(record, held)
    safely("write_not_reported")(settings.reportTo.foreach(tellServer(_, record, held)))
    safely("audit_not_written")(Audit.append(spark, table, record))
    if (!isClean) Alerts.send(settings, record)
    if (result == "committed") safely("quarantine_not_expired")(Expiry.run(spark, table))
  }

  private def tellServer(url: String, record: AuditRecord, held: Long): Unit = {
    val server = new WeirServer(spark, table.log.newDeltaHadoopConf(), Settings.ReportTo, url)
    val body =
      WriteReport.of(record, spark.sparkContext.appName, table.log.dataPath.toString, held)
    // Without the contract, a protected column would be reported as clear.
    try binding.foreach(WriteReport.addLineage(body, _, assignments))
    catch {
      case error @ (NonFatal(_) | _: StackOverflowError) =>
        Log.warn("lineage_not_found", table.name, s"Write ${id.value}: ${describe(error)}")
    }
    Courier.send(server, table.name, body)
  }

  private def safely(event: String)(body: => Unit): Unit =
    try body
    catch { case NonFatal(error) => Log.warn(event, table.name, s"Write ${id.value}: $error") }

}

object Enforcement {

  /** Only Weir's own messages are known to hold no value. */
  def describe(error: Throwable): String = error match {
    case own: WeirException => own.getMessage
    case spark: SparkThrowable if spark.getErrorClass != null => spark.getErrorClass
    case other => other.getClass.getName
  }

  /** The errors that judge the write, as opposed to those that kept Weir from judging it. */
  val Rejections: Set[ErrorClass] =
    Set(
      ErrorClass.WriteRejected,
      ErrorClass.SchemaMismatch,
      ErrorClass.TokenMisuse,
      ErrorClass.UngovernedWrite)
}
