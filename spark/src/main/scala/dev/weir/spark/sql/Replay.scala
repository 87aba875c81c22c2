package dev.weir.spark.sql

import org.apache.spark.sql.{DataFrame, Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.catalyst.util.quoteIdentifier
import org.apache.spark.sql.delta.commands.MergeIntoCommand
import org.apache.spark.sql.execution.LogicalRDD
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions.{col, expr, row_number}

import dev.weir.spark.ErrorClass
import dev.weir.spark.merge.Merge
import dev.weir.spark.plan.RowExpressions
import dev.weir.spark.report.{Audit, Housekeeping, WriteMetrics}
import dev.weir.spark.sql.QuarantinedRows.{FailedAt, Id, Present, Whole}
import dev.weir.spark.table.{Binding, GovernedTable}

/**
 * `WEIR REPLAY`: merges quarantined rows into the table by its primary key, under the contract as
 * it is now. Rows that fail again are quarantined again. They leave the quarantine last, so that a
 * crash loses none.
 *
 * @param where
 *   a condition on the quarantine table's columns
 * @param overwriteIf
 *   when a row may replace the one that the table has for its key, which may be newer
 */
final class Replay(name: String, where: Option[String], overwriteIf: Option[String]) extends Task {
  override def columns: String =
    "rows_written BIGINT, rows_failed_again BIGINT, rows_left BIGINT, message STRING"

  override def run(session: SparkSession): Seq[Row] = Housekeeping.in(session) { spark =>
    val table = Task.governed(spark, name)
    if (table.observes)
      throw ErrorClass.InvalidCommand(s"$name is only observed, so nothing would judge the rows.")
    val binding = new Binding(spark, table, table.metadata.schema)
    val quarantine = new QuarantinedRows(spark, binding)
    if (!quarantine.table.exists) Seq(Row(0L, 0L, 0L, null))
    else Seq(new Run(spark, binding, quarantine).result)
  }

  private final class Run(spark: SparkSession, binding: Binding, quarantine: QuarantinedRows) {
    private val table = binding.table
    private val key = binding.contract.primaryKey.map(binding.contract.schema(_).name)

    def result: Row = {
      val selected = quarantine.decoded(
        ofCommittedWrites(where.foldLeft(quarantine.table.rows(spark))(_.where(_))),
        fromSource = false)
      val rows = selected.localCheckpoint()
      try {
        val whole = rows.where(col(Whole))
        // Checkpointed, because the merges below change the table that it depends on.
        val due = notSuperseded(whole).localCheckpoint()
        try replay(rows.count(), whole.count(), due)
        finally release(due)
      } finally release(rows)
    }

    private def replay(selected: Long, whole: Long, due: DataFrame): Row = {
      val newest = newestPerKey(due)
      val shapes = newest.select(Present).distinct().collect().map(_.getSeq[String](0).toList)
      val written = shapes.map { shape =>
        val hasShape = expr(s"$Present = array(${shape.map(Literal(_).sql).mkString(", ")})")
        val count = merge(newest.where(hasShape), shape)
        quarantine.remove(due.where(hasShape))
        count
      }.sum
      val (tried, taken) = (newest.count(), due.count())
      val notes = Seq(
        (whole - taken) -> "have a key that the table already holds, perhaps from a newer row: see OVERWRITE",
        (selected - whole) -> "lack a value, or have one that does not fit its column: mend their `row`, or send them again"
      )
      val message = notes.collect { case (count, why) if count > 0 => s"$count $why." }
      Row(
        written,
        tried - written,
        selected - taken,
        if (message.isEmpty) null else message.mkString(" "))
    }

    /** Not the samples of rejected writes: the rest of their rows never arrived. */
    private def ofCommittedWrites(rows: DataFrame): DataFrame = {
      val audit = Audit.of(spark, table)
      if (!audit.exists) rows
      else {
        val rejected = audit
          .rows(spark)
          .groupBy("write_id")
          .agg(expr("max_by(outcome, started_at) AS outcome"))
          .where("outcome = 'rejected'")
        rows.join(rejected, Seq("write_id"), "left_anti")
      }
    }

    private def notSuperseded(rows: DataFrame): DataFrame =
      if (key.isEmpty) rows
      else {
        val wins = s"NOT coalesce((${overwriteIf.getOrElse("false")}), false)"
        rows
          .as("replayed")
          .join(
            spark.table(table.sql).as("stored"),
            expr(s"${QuarantinedRows.sameKey(binding)} AND $wins"),
            "left_anti")
      }

    /** Rows with a NULL in their key are all distinct. */
    private def newestPerKey(rows: DataFrame): DataFrame =
      if (key.isEmpty) rows
      else {
        val columns = key.map(column => col(quoteIdentifier(column)))
        val rank =
          row_number().over(Window.partitionBy(columns: _*).orderBy(col(FailedAt).desc, col(Id)))
        rows
          .withColumn("_weir_rank", rank)
          .where(columns.map(_.isNull).foldLeft(col("_weir_rank") === 1)(_ || _))
      }

    /** Returns how many rows were written. */
    private def merge(rows: DataFrame, present: Seq[String]): Long = {
      val names = present.map(quoteIdentifier)
      rows.select(names.map(col): _*).createOrReplaceTempView("weir_replayed")
      val joins = key.nonEmpty && key.forall(present.contains)
      val on =
        if (joins) key.map(quoteIdentifier).map(c => s"t.$c = s.$c").mkString(" AND ") else "false"
      val assigned = present.diff(key).map(quoteIdentifier).map(c => s"$c = s.$c")
      val update =
        if (joins && overwriteIf.isDefined && assigned.nonEmpty)
          s"WHEN MATCHED THEN UPDATE SET ${assigned.mkString(", ")}"
        else ""
      val insert =
        s"WHEN NOT MATCHED THEN INSERT (${names.mkString(", ")}) VALUES (${names.map("s." + _).mkString(", ")})"
      // A row that lacks a required column came from an update, and can only be one again.
      val required =
        binding.contract.requiredColumns.map(binding.contract.schema(_).name).filterNot(isFilledIn)
      val clauses =
        if (update.nonEmpty && !required.forall(present.contains)) update else s"$update $insert"
      val command = Task
        .planOf(spark, s"MERGE INTO ${table.sql} t USING weir_replayed s ON $on $clauses")
        .asInstanceOf[MergeIntoCommand]
      val now = GovernedTable.of(table.log, table.catalogTable).getOrElse(table)
      new Merge(spark, now, command, "REPLAY")
        .run(new WriteMetrics(spark.sparkContext))
        .head
        .getLong(0)
    }

    private def isFilledIn(column: String): Boolean =
      Seq(RowExpressions.Generation, RowExpressions.Identity, RowExpressions.Default).exists(
        table.metadata.schema(column).metadata.contains)

    private def release(checkpoint: DataFrame): Unit =
      checkpoint.queryExecution.analyzed.collect { case rows: LogicalRDD => rows.rdd.unpersist() }
  }
}
