package dev.weir.spark.sql

import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.delta.actions.{Action, CommitInfo, FileAction, Metadata}

import dev.weir.spark.WeirException
import dev.weir.spark.report.{Audit, Outcome, Part}
import dev.weir.spark.stage.{Checkpoints, NewRows}
import dev.weir.spark.table.{Binding, GovernedTable, Stamping}

/**
 * `WEIR VERIFY`: a row for each thing that is wrong with a governed table, and none if all is well.
 */
final class Verify(name: String) extends Task {
  override def columns: String =
    "finding STRING, rule STRING, `column` STRING, failed BIGINT, version BIGINT, detail STRING"

  override def run(spark: SparkSession): Seq[Row] = {
    val table = Task.governed(spark, name)
    val unsealed =
      if (table.isSealed) None
      else Some(Row("not_sealed", null, null, null, null, "A job without Weir can write to it."))
    brokenRules(spark, table) ++ unauditedCommits(spark, table) ++ unsealed
  }

  private def brokenRules(spark: SparkSession, table: GovernedTable): Seq[Row] =
    try {
      val binding = new Binding(spark, table, table.metadata.schema, withTokens = !table.observes)
      binding.requireFit(Nil)
      new Stamping(binding).requireUnchanged()
      judge(binding).broken.map(b =>
        Row("rule_broken", b.rule.name, b.column, b.rows.map(Long.box).orNull, null, b.describe))
    } catch {
      case error: Exception if Verify.cause(error).isDefined =>
        Verify
          .cause(error)
          .toSeq
          .map(why => Row("rows_not_checked", why.kind.name, null, null, null, why.getMessage))
    }

  private def judge(binding: Binding): Outcome = Checkpoints.retrying(binding.spark) {
    (attempt, keep) =>
      val rows = new StoredRows(binding, Some(binding.table.rows), Nil).forReading
      new Outcome(binding, Seq(Part(NewRows.asTheyAre(binding, rows).judge(attempt, keep))))
  }

  /** Those that the log still has, since the table was first given a contract. */
  private def unauditedCommits(spark: SparkSession, table: GovernedTable): Seq[Row] = {
    val audit = Audit.of(spark, table)
    // An audit table outlives a dropped table of the same name.
    val created = table.metadata.createdTime.getOrElse(0L)
    val audited: Set[Long] =
      if (!audit.exists) Set.empty
      else
        audit
          .rows(spark)
          .where(s"delta_version IS NOT NULL AND started_at >= timestamp_millis($created)")
          .select("delta_version")
          .collect()
          .map(_.getLong(0))
          .toSet
    // If the log no longer shows the table's beginning, it may have been governed from before.
    var governed = Option.empty[Boolean]
    table.log
      .getChanges(0)
      .takeWhile(_._1 <= table.snapshot.version)
      .flatMap { case (version, actions) =>
        val namesContract = actions.collectFirst { case metadata: Metadata =>
          GovernedTable.isGoverned(metadata)
        }
        if (!governed.contains(true)) governed = namesContract.orElse(governed)
        val changesData = actions.exists {
          case file: FileAction => file.dataChange
          case _ => false
        }
        if (changesData && !governed.contains(false) && !audited(version))
          Some(unaudited(version, actions))
        else None
      }
      .toVector
  }

  private def unaudited(version: Long, actions: Seq[Action]): Row = {
    val detail = actions.collectFirst { case info: CommitInfo =>
      s"${info.operation} at ${info.timestamp.toInstant}${info.engineInfo.fold("")(engine =>
          s" by $engine")}"
    }
    Row("commit_not_audited", null, null, null, version, detail.orNull)
  }
}

private object Verify {
  def cause(error: Throwable): Option[WeirException] = error match {
    case null => None
    case own: WeirException => Some(own)
    case other => cause(other.getCause)
  }
}
